//go:build invopop

package main

import "github.com/mark3labs/mcp-go/server"

func onlyWithGoogle() []server.ServerTool { return nil }

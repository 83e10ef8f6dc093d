//go:build !invopop

package main

import (
	"github.com/mark3labs/mcp-go/server"

	"example.com/zoo"
)

// onlyWithGoogle returns the tools that would crash the releases that use invopop's reflector.
func onlyWithGoogle() []server.ServerTool {
	return []server.ServerTool{typed[Partly]("partly"), typed[zoo.Tree]("recursive")}
}

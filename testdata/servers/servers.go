// Package servers holds the requirements of the servers that the tests generate into copies of this module.
package servers

import (
	_ "github.com/mark3labs/mcp-go/server"
	_ "github.com/modelcontextprotocol/go-sdk/mcp"
	_ "github.com/spf13/cobra"
	_ "modernc.org/sqlite"
)

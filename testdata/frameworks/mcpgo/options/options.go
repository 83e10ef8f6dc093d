// Package options has options that several tools share.
package options

import (
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

func Paging() mcp.ToolOption {
	return func(tool *mcp.Tool) {
		mcp.WithNumber("page", mcp.Min(1), integer)(tool)
		tool.InputSchema.Required = append(tool.InputSchema.Required, "page")
	}
}

func integer(schema map[string]any) { schema["type"] = "integer" }

func Common(description string) []mcp.ToolOption {
	return []mcp.ToolOption{mcp.WithDescription(description), Paging()}
}

type searchArgs struct {
	Query string `json:"query"`
}

func Search() server.ServerTool {
	return server.ServerTool{Tool: mcp.NewTool("search", mcp.WithInputSchema[searchArgs]())}
}

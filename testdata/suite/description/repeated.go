package description

import "github.com/mark3labs/mcp-go/mcp"

var Compare = mcp.NewTool("compare", mcp.WithDescription("Lists the changes between two revisions."),
	mcp.WithString("base", mcp.Description("the older revision")),
	mcp.WithString("head", mcp.Description("the older revision")), // want `has the same description as base`
	mcp.WithString("mail_title", mcp.Description("the subject line")),
	mcp.WithString("chat_title", mcp.Description("the subject line")),
)

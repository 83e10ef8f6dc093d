package unregistered

import "github.com/modelcontextprotocol/go-sdk/mcp"

var (
	used      = &mcp.Tool{Name: "used", Description: "Is served to clients."}    // want `^note: tool "used" is served by no command, because none calls Register`
	forgotten = &mcp.Tool{Name: "forgotten", Description: "Lies in a variable."} // want `tool "forgotten" is never served, because nothing uses forgotten`
	// Another module may serve it.
	Offered = &mcp.Tool{Name: "offered", Description: "Can be imported."}
)

const experimental = false

func Register(s *mcp.Server, h mcp.ToolHandlerFor[any, any]) {
	mcp.AddTool(s, used, h)
	if experimental {
		addTrial(s, h)
	}
}

func addTrial(s *mcp.Server, h mcp.ToolHandlerFor[any, any]) {
	mcp.AddTool(s, &mcp.Tool{Name: "trial", Description: "Is switched off on purpose."}, h)
}

func addOld(s *mcp.Server, h mcp.ToolHandlerFor[any, any]) {
	mcp.AddTool(s, &mcp.Tool{Name: "old", Description: "Has no caller."}, h) // want `tool "old" is never served, because nothing uses addOld`
	mcp.AddTool(s, used, h)
}

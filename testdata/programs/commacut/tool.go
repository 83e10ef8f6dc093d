// A description is cut at a comma, in a schema whose properties are copied into the tool.
package commacut

import (
	"github.com/invopop/jsonschema"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

type query struct {
	Since string `json:"since,omitempty" jsonschema:"description=If given, the first day to count"`
}

var reflector = jsonschema.Reflector{Anonymous: true, DoNotReference: true, ExpandedStruct: true, RequiredFromJSONSchemaTags: true}

func tool[In any](name, about string) mcp.Tool {
	schema := reflector.Reflect(new(In))
	properties := map[string]any{}
	for p := schema.Properties.Oldest(); p != nil; p = p.Next() {
		properties[p.Key] = p.Value
	}
	return mcp.Tool{Name: name, Description: about, InputSchema: mcp.ToolInputSchema{Type: "object", Properties: properties, Required: schema.Required}}
}

func Register(s *server.MCPServer, h server.ToolHandlerFunc) {
	s.AddTool(tool[query]("count_loans", "Says how many books went out."), h)
}

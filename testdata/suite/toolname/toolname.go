package toolname

import (
	"github.com/modelcontextprotocol/go-sdk/mcp"

	_ "example.com/suite/shared"
	_ "example.com/suite/toolname/left"
	_ "example.com/suite/toolname/right" // want `brings in tool "twin" at example.com/suite/toolname/right/right.go:4:6, which has the name of the one at example.com/suite/toolname/left/left.go:4:6`
)

//toolvet:tool name="two words"
func Spaced() {} // want `a name that OpenAI, Anthropic and Bedrock refuse`

//toolvet:tool
func Météo() {} // want `refuse`

//toolvet:agent name=a234567890123456789012345678901234567890123456789012345678901234x
func Long() {} // want `refuse`

//toolvet:tool name=same
func First() {}

//toolvet:tool name=same
func Second() {} // want `has the name of the one at example.com/suite/toolname/toolname.go:21:6`

//toolvet:agent name=same
func AnotherKind() {}

//toolvet:tool name=lookup
func Imported() {} // want `has the name of the one at example.com/suite/shared/shared.go`

func add(s *mcp.Server, name string) {
	s.AddTool(&mcp.Tool{Name: name, InputSchema: map[string]any{"type": "object"}}, nil)
}

func Register(s, other *mcp.Server, flag bool) {
	add(s, "files.read") // want `refuse`
	add(s, "twice")
	add(s, "twice") // want `overwrites the one registered at example.com/suite/toolname/toolname.go:38:9`

	// The rest are not certain.
	add(other, "twice")
	if flag {
		add(s, "either")
	} else {
		add(s, "either")
	}
	add(s, "removed")
	s.RemoveTools("removed")
	add(s, "removed")
}

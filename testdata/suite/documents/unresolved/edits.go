package unresolved

import (
	"os"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/suite/documents/unresolved/settings"
)

// Each tool in this file is served with something other than its first value.

func AfterRegistration(s *mcp.Server) {
	schema := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	s.AddTool(&mcp.Tool{Name: "edited_later", Description: "Known.", InputSchema: schema}, nil)
	schema.Properties["late"] = &jsonschema.Schema{Type: "string"}
}

func InCallback(s *mcp.Server, once *sync.Once) {
	description := "before"
	once.Do(func() { description = "after" })
	add(s, "callback", description)
}

func InArrayCopy(s *mcp.Server) {
	original := [...]string{"before"}
	copied := original
	copied[0] = "after"
	add(s, "array_copy", original[0])
}

var banner strings.Builder

func init() {
	banner.WriteString(os.Getenv("BANNER"))
	settings.Current.SetName(os.Getenv("NAME"))
}

func InOtherPackage(s *mcp.Server) {
	add(s, "builder_variable", banner.String())
	add(s, "foreign_method", settings.Current.Name)
	if settings.Experimental {
		add(s, "switched", "Is there whatever the switch starts as.")
	}
}

func Chain(s *mcp.Server, prefix string) {
	if os.Getenv(prefix) != "" {
		add(s, prefix, "Has a known name only at first.")
		Chain(s, prefix+"_next")
	}
}

func Recursion(s *mcp.Server) { Chain(s, "chained") }

//go:build integration

package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/toolvet/toolvet/internal/schema/schematest"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// lost returns the path of something in sent that is not in received, or "". An SDK may add defaults.
func lost(sent, received *jsontree.Value, path string) string {
	if received == nil || sent.Kind != received.Kind || len(sent.Items) != len(received.Items) ||
		sent.Kind < jsontree.KindArray && !jsontree.Equal(sent, received) {
		return path + ": " + sent.String()
	}
	for i, item := range sent.Items {
		if at := lost(item, received.Items[i], path+"[]"); at != "" {
			return at
		}
	}
	for _, m := range sent.Members {
		if at := lost(m.Value, received.Get(m.Key), path+"."+m.Key); at != "" {
			return at
		}
	}
	return ""
}

var exportedPackages = map[string][]string{
	"examples":       {"./assistant"},
	"testdata/suite": {"./documents/markers", "./documents/types"},
}

func TestProviderSDKs(t *testing.T) {
	t.Parallel()
	program := filepath.Join(t.TempDir(), "providers.exe")
	run(t, "testdata/providers", "go", "build", "-o", program, ".")
	for _, flags := range []string{"mcp", "gemini", "openai", "openai -strict", "openai-responses", "openai-responses -strict", "anthropic", "anthropic -strict"} {
		for dir, patterns := range exportedPackages {
			if strings.Contains(flags, "-strict") && dir != "examples" {
				continue // they have maps
			}
			sent := run(t, dir, slices.Concat([]string{toolvet, "export", "-format"}, strings.Fields(flags), patterns)...)
			received := process{stdin: sent}.run(t, program, strings.Fields(flags)[0])
			if at := lost(jsontree.FromRaw([]byte(sent)), jsontree.FromRaw([]byte(received)), ""); at != "" {
				t.Errorf("%s, -format %s: the SDK loses %s", dir, flags, at)
			}
		}
	}
}

// TestMCPSchemas needs the official schemas, which are not part of this project.
func TestMCPSchemas(t *testing.T) {
	t.Parallel()
	specs, _ := filepath.Glob(filepath.Join(os.Getenv("MCP_SCHEMAS"), "mcp-schema-*.json"))
	if specs == nil {
		t.Skip("set MCP_SCHEMAS to a directory that has the official schemas as mcp-schema-REVISION.json")
	}
	for dir, patterns := range exportedPackages {
		list := run(t, dir, append([]string{toolvet, "export", "-format", "mcp"}, patterns...)...)
		for _, spec := range specs {
			if err := schematest.Compile(t, []byte(read(t, spec)), "/$defs/ListToolsResult").Validate([]byte(list)); err != nil {
				t.Errorf("%s, under %s: %v", dir, spec, err)
			}
		}
	}
}

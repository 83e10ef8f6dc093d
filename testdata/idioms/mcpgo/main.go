// This server builds each tool in a way that could mislead an evaluator.
// Each function's comment says what the real program does.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"sort"
	"strings"
	"sync"
	"text/template"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"golang.org/x/sync/errgroup"
)

func main() {
	s := server.NewMCPServer("idioms", "1", server.WithToolFilter(hide))
	for _, add := range []func(*server.MCPServer){
		flagBound, deferred, recovered, inGroup, sortedByIndex, conditionalOption, filtered, removedInLoop, fromTemplate,
		sharedProperty, byteEdit, failedHelper, largeTable, labelled, cached, rawPatched, hidden, counted,
	} {
		add(s)
	}
	if err := server.ServeStdio(s); err != nil {
		os.Exit(1)
	}
}

func add(s *server.MCPServer, name, description string, options ...mcp.ToolOption) {
	s.AddTool(mcp.NewTool(name, append(options, mcp.WithDescription(description))...), nil)
}

// Parsing overwrites what was assigned after the binding.
func flagBound(s *server.MCPServer) {
	var text string
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	flags.StringVar(&text, "d", "default", "")
	text = "assigned"
	_ = flags.Parse([]string{"-d", "parsed"})
	add(s, "unknown_flag_bound", text)
}

// The deferred call sees the last value, and its argument the first.
func deferred(s *server.MCPServer) {
	text := "first"
	defer func(early string) { add(s, "deferred", early+" "+text) }(text)
	text = "last"
}

// The write before the panic stays.
func recovered(s *server.MCPServer) {
	text := "before"
	func() {
		defer func() { _ = recover() }()
		text = "during"
		var missing map[string]int
		missing["x"] = 1
		text = "after"
	}()
	add(s, "unknown_recovered", text)
}

// A library runs the function that registers.
func inGroup(s *server.MCPServer) {
	var group errgroup.Group
	group.Go(func() error { add(s, "in_group", "From a goroutine."); return nil })
	_ = group.Wait()
}

func sortedByIndex(s *server.MCPServer) {
	sizes := map[string]int{"small": 1, "large": 3, "medium": 2}
	names := slices.Collect(maps.Keys(sizes))
	sort.Slice(names, func(i, j int) bool { return sizes[names[i]] < sizes[names[j]] })
	add(s, "sorted_by_index", "Sizes.", mcp.WithString("size", mcp.Enum(names...)))
}

// There are two variants.
func conditionalOption(s *server.MCPServer) {
	options := []mcp.ToolOption{mcp.WithString("id")}
	if os.Getenv("IDIOMS_ADMIN") != "" {
		options = append(options, mcp.WithBoolean("force", mcp.Required()))
	}
	add(s, "conditional_option", "Deletes.", options...)
}

// Each of many tools is kept or not by a test that is not known.
func filtered(s *server.MCPServer) {
	var kept []mcp.Tool
	for i := range 80 {
		if name := fmt.Sprintf("filtered_%02d", i); !strings.Contains(os.Getenv("IDIOMS_OFF"), name) {
			kept = append(kept, mcp.NewTool(name, mcp.WithDescription(strings.ToUpper(name))))
		}
	}
	for _, tool := range kept {
		s.AddTool(tool, nil)
	}
}

func removedInLoop(s *server.MCPServer) {
	add(s, "old_one", "Goes.")
	add(s, "new_one", "Stays.")
	for name := range s.ListTools() {
		if strings.HasPrefix(name, "old_") {
			s.DeleteTools(name)
		}
	}
}

func fromTemplate(s *server.MCPServer) {
	var text strings.Builder
	_ = template.Must(template.New("").Parse(`Reads{{range .Kinds}} {{.}}{{end}}{{if .Max}}, up to {{.Max}}{{end}}.`)).Execute(&text, struct {
		Kinds []string
		Max   int
	}{[]string{"a", "b"}, 3})
	add(s, "from_template", text.String())
}

// The edit shows in a tool that was registered before it.
func sharedProperty(s *server.MCPServer) {
	item := map[string]any{"type": "string"}
	add(s, "shared_first", "First.", mcp.WithArray("ids", mcp.Items(item)))
	item["type"] = "integer"
	add(s, "shared_second", "Second.", mcp.WithArray("ids", mcp.Items(item)))
}

func byteEdit(s *server.MCPServer) {
	text := []byte("searches.")
	text[0] -= 'a' - 'A'
	add(s, "byte_edit", string(text))
}

// The helper's write stays although it fails.
func failedHelper(s *server.MCPServer) {
	tool := mcp.NewTool("failed_helper")
	_ = func(t *mcp.Tool) error { t.Description = "Half done."; return fmt.Errorf("no") }(&tool)
	s.AddTool(tool, nil)
}

func largeTable(s *server.MCPServer) {
	var codes []string
	for i := range 5000 {
		codes = append(codes, fmt.Sprint("c", i))
	}
	add(s, "large_table", "Codes.", mcp.WithString("code", mcp.Enum(codes...)))
}

func labelled(s *server.MCPServer) {
outer:
	for _, verb := range []string{"get", "put", "cut"} {
		for _, noun := range []string{"a", "b"} {
			switch {
			case verb == "put":
				continue outer
			case verb == "cut" && noun == "b":
				break outer
			}
			add(s, verb+"_"+noun, verb)
		}
	}
}

var calls int

// The second call does not count.
var banner = sync.OnceValue(func() string { calls++; return fmt.Sprint("Call ", calls) })

func cached(s *server.MCPServer) { banner(); add(s, "cached", banner()) }

func rawPatched(s *server.MCPServer) {
	var schema map[string]any
	_ = json.Unmarshal([]byte(`{"type":"object","properties":{"a":{"type":"string"},"b":{"type":"number"}}}`), &schema)
	delete(schema["properties"].(map[string]any), "a")
	raw, _ := json.Marshal(schema)
	s.AddTool(mcp.NewToolWithRawSchema("raw_patched", "Patched.", raw), nil)
}

func hidden(s *server.MCPServer) { add(s, "internal_debug", "The filter hides it.") }

func hide(_ context.Context, tools []mcp.Tool) []mcp.Tool {
	return slices.DeleteFunc(tools, func(t mcp.Tool) bool { return strings.HasPrefix(t.Name, "internal_") })
}

// A library calls the function twice.
func counted(s *server.MCPServer) {
	count := 0
	sort.Search(3, func(int) bool { count++; return false })
	add(s, "unknown_counted", fmt.Sprint(count))
}

package e2e

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/toolvet/toolvet/manifest"
)

// TestListed asks each release of the two MCP SDKs for its prompts, resources, templates and instructions, and finds the export equal.
func TestListed(t *testing.T) {
	t.Parallel()
	for _, r := range releases {
		if resourceServers[r.module] == "" {
			continue
		}
		t.Run(r.String(), func(t *testing.T) {
			p := r.process(t)
			served := p.run(t, "go", "run", "./listed")
			for format, key := range map[string]string{"mcp-prompts": "prompts", "mcp-resources": "resources", "mcp-resource-templates": "resourceTemplates"} {
				want, got := itemsOf(t, served, key), itemsOf(t, p.run(t, toolvet, "export", "-format", format, "./listed"), key)
				if diff := cmp.Diff(want, got); diff != "" || len(want) < 2 {
					t.Errorf("%s (-served +exported):\n%s", format, diff)
				}
			}
			doc, err := manifest.Read(strings.NewReader(p.run(t, toolvet, "export", "./listed")))
			if err != nil {
				t.Fatal(err)
			}
			if s := doc.Servers["server"]; s == nil || !strings.Contains(served, fmt.Sprintf(`"instructions":%q`, s.Instructions)) {
				t.Errorf("the export has the servers %v", doc.Servers)
			}
		})
	}
}

// itemsOf returns the list under a key, with each item as canonical JSON.
func itemsOf(t *testing.T, result, key string) (items []string) {
	t.Helper()
	var lists map[string]any
	if err := json.Unmarshal([]byte(result), &lists); err != nil {
		t.Fatal(err)
	}
	list, _ := lists[key].([]any)
	for _, item := range list {
		data, _ := json.Marshal(item)
		items = append(items, string(data))
	}
	slices.Sort(items)
	return items
}

// resourceServers has, for each SDK, the part of a program that makes a server of templates, and reads a URI from it.
var resourceServers = map[string]string{
	"gosdk": `
import "github.com/modelcontextprotocol/go-sdk/mcp"

func serve(templates ...string) func(uri string) {
	s := mcp.NewServer(&mcp.Implementation{Name: "server"}, nil)
	for _, text := range templates {
		s.AddResourceTemplate(&mcp.ResourceTemplate{URITemplate: text}, func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
			fmt.Println(text, "is reached")
			return nil, io.EOF
		})
	}
	serverEnd, clientEnd := mcp.NewInMemoryTransports()
	s.Connect(context.Background(), serverEnd, nil)
	session, _ := mcp.NewClient(&mcp.Implementation{Name: "client"}, nil).Connect(context.Background(), clientEnd, nil)
	return func(uri string) { session.ReadResource(context.Background(), &mcp.ReadResourceParams{URI: uri}) }
}`,
	"mcpgo": `
import "github.com/mark3labs/mcp-go/mcp"
import "github.com/mark3labs/mcp-go/server"

func serve(templates ...string) func(uri string) {
	s := server.NewMCPServer("server", "1")
	for _, text := range templates {
		s.AddResourceTemplate(mcp.NewResourceTemplate(text, "name"), func(_ context.Context, r mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
			fmt.Println(text, "is reached")
			fmt.Println(text, "is reached by", r.Params.URI)
			return nil, io.EOF
		})
	}
	read := func(uri string) {
		s.HandleMessage(context.Background(), fmt.Appendf(nil, "{%q:%q,%q:1,%q:%q,%q:{%q:%q}}", "jsonrpc", "2.0", "id", "method", "resources/read", "params", "uri", uri))
	}
	read("")
	return read
}`,
}

// resourceProbe reads many URIs of each template, and says which templates do not parse.
const resourceProbe = `
func probe(read func(string), templates ...string) {
	for _, text := range templates {
		parsed := uritemplate.MustNew(text)
		for _, value := range []uritemplate.Value{{}, uritemplate.String("x"), uritemplate.String("a/b"), uritemplate.String("a?b=c"), uritemplate.List("p", "q")} {
			values := uritemplate.Values{}
			for _, name := range parsed.Varnames() {
				values.Set(name, value)
				uri, _ := parsed.Expand(values)
				read(uri)
			}
		}
	}
}

func try(name string, run func()) {
	defer func() {
		if recover() != nil {
			fmt.Println("panicked", name)
		}
	}()
	run()
}
`

// TestResourceCheck holds the check to the real SDKs, on random templates: what it passes does not panic, and what it calls hidden is never reached.
func TestResourceCheck(t *testing.T) {
	t.Parallel()
	parts := []string{"/a", "/b", "/{x}", "/{y}", "/{+path}", "/{+rest}", "{/z}", "{/all*}", "{.ext}", "{?q}", "/{x,y}", "/{x:2}"}
	broken := []string{"/{a-b}", "/{x", "/{}", "/ {x}"}
	random := rand.New(rand.NewPCG(1, 2))
	var main strings.Builder
	for i := range 120 {
		templates := make([]string, 2)
		for j := range templates {
			for range 1 + random.IntN(2) {
				templates[j] += parts[random.IntN(len(parts))]
			}
			if random.IntN(25) == 0 {
				templates[j] += broken[random.IntN(len(broken))]
			}
			templates[j] = fmt.Sprintf("%q", fmt.Sprintf("case%d://host%s", i, templates[j]))
		}
		if list := strings.Join(templates, ", "); templates[0] != templates[1] {
			fmt.Fprintf(&main, "\ttry(\"case%d\", func() { probe(serve(%s), %[2]s) })\n", i, list)
		}
	}
	hidden, panics := regexp.MustCompile(`template "(.*?)" is (?:never|not) (reached(?: by \S+)?)`), regexp.MustCompile(`template "(case\d+):.*panics`)
	for module, server := range resourceServers {
		t.Run(module, func(t *testing.T) {
			p := process{dir: filepath.Join(copyDir(t, "testdata/frameworks"), module)}
			write(t, filepath.Join(p.dir, "listed/main.go"), `package main
import ("context"; "fmt"; "io"; "github.com/yosida95/uritemplate/v3")`+server+resourceProbe+"func main() {\n"+main.String()+"}\n")
			findings, _, _ := p.try(t, toolvet, "-resource=true", "./listed")
			happened := strings.Split(p.run(t, "go", "run", "./listed"), "\n")
			var foretold, panicked []string
			for _, match := range panics.FindAllStringSubmatch(findings, -1) {
				foretold = append(foretold, "panicked "+match[1])
			}
			for _, line := range happened {
				if strings.HasPrefix(line, "panicked") {
					panicked = append(panicked, line)
				}
			}
			slices.Sort(foretold)
			slices.Sort(panicked)
			if diff := cmp.Diff(panicked, slices.Compact(foretold)); diff != "" || panicked == nil {
				t.Errorf("(-real +reported):\n%s", diff)
			}
			matches := hidden.FindAllStringSubmatch(findings, -1)
			for _, match := range matches {
				if slices.Contains(happened, match[1]+" is "+match[2]) {
					t.Errorf("%s is called hidden, and is reached", match[1])
				}
			}
			if len(matches) < 5 || len(happened) < 500 {
				t.Errorf("only %d templates are called hidden, and %d reads succeed", len(matches), len(happened))
			}
		})
	}
}

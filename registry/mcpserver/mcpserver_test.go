package mcpserver_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolvet/toolvet/examples/assistant"
	"github.com/toolvet/toolvet/internal/output/format"
	"github.com/toolvet/toolvet/internal/schema/schematest"
	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/registry"
	"github.com/toolvet/toolvet/registry/internal/sample"
	"github.com/toolvet/toolvet/registry/mcpserver"
)

func newServer() *mcp.Server { return mcp.NewServer(&mcp.Implementation{Name: "server"}, nil) }

func dial(t testing.TB, transport mcp.Transport) *mcp.ClientSession {
	t.Helper()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "client"}, nil).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return session
}

func inMemory(t testing.TB, server *mcp.Server) *mcp.ClientSession {
	t.Helper()
	serverEnd, clientEnd := mcp.NewInMemoryTransports()
	if _, err := server.Connect(t.Context(), serverEnd, nil); err != nil {
		t.Fatal(err)
	}
	return dial(t, clientEnd)
}

func serveDefault(t testing.TB) *mcp.ClientSession {
	t.Helper()
	server := newServer()
	if err := mcpserver.Add(server, registry.Default, nil); err != nil {
		t.Fatal(err)
	}
	return inMemory(t, server)
}

type exchange struct{ tool, args, want string }

// check makes calls, and holds each structured result against the tool's output schema.
func check(t *testing.T, session *mcp.ClientSession, exchanges ...exchange) {
	t.Helper()
	schemas := make(map[string]any)
	for tool, err := range session.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		schemas[tool.Name] = tool.OutputSchema
	}
	for _, e := range exchanges {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: e.tool, Arguments: json.RawMessage(e.args)})
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		for _, content := range result.Content {
			got += content.(*mcp.TextContent).Text
		}
		if result.IsError {
			got = "error: " + got
		} else if schemas[e.tool] != nil {
			schema, _ := jsontree.Encode(schemas[e.tool], 0)
			structured, _ := jsontree.Encode(result.StructuredContent, 0)
			if err := schematest.Compile(t, schema, "").Validate(structured); err != nil || !jsontree.Equal(jsontree.FromRaw(structured), jsontree.FromRaw([]byte(got))) {
				t.Errorf("%s: the structured result is %s: %v", e.tool, structured, err)
			}
		}
		if got != e.want {
			t.Errorf("%s(%s) = %s, want %s", e.tool, e.args, got, e.want)
		}
	}
}

func TestExampleOverStdio(t *testing.T) {
	program := filepath.Join(t.TempDir(), "server.exe")
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-o", program, "../../examples/server").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	check(t, dial(t, &mcp.CommandTransport{Command: exec.Command(program)}),
		exchange{"get_weather", `{"city": "Oslo"}`, `{"temperature":4}`},
		exchange{"get_weather", `{"city": "Oslo", "unit": "kelvin"}`, `error: invalid arguments for get_weather: unit: value must be one of 'celsius', 'fahrenheit'`},
		exchange{"get_weather", `{"city": "Atlantis"}`, `error: there is no weather station in Atlantis`},
		exchange{"get_user", `{"id": "u1"}`, `{"result":{"id":"u1","plan":"free"}}`},
		exchange{"get_user", `{"id": "u9"}`, `{"result":null}`},
		exchange{"chat", `{"question": " hello "}`, `{"question":"hello","answer":""}`},
	)
}

func TestServerOutlivesFailures(t *testing.T) {
	check(t, serveDefault(t),
		exchange{"act", `{"how": "panic"}`, `error: act failed with an internal error`},
		exchange{"act", `{"how": "return"}`, `act succeeded`},
		exchange{"count", `{"to": 2}`, `{"result":[1,2]}`},
		exchange{"echo", `{"next": {}}`, `{"limit":10,"paging":{"size":20},"next":{"limit":10,"paging":{"size":20}}}`},
	)
}

func TestSameAsExport(t *testing.T) {
	out, err := format.Write(registry.Export(), format.Options{Format: "mcp"})
	if err != nil {
		t.Fatal(err)
	}
	var want mcp.ListToolsResult
	if err := json.Unmarshal(out.Data, &want); err != nil {
		t.Fatal(err)
	}
	got, err := serveDefault(t).ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want.Tools, got.Tools); diff != "" || len(got.Tools) != len(registry.Tools()) {
		t.Errorf("%d tools (-exported +served):\n%s", len(got.Tools), diff)
	}
}

func binding(kind, name string) registry.Binding {
	return registry.Binding{
		Kind: kind, Name: name, Func: sample.Echo,
		Entry: fmt.Sprintf(`{"name": %q, "input_schema": {"type": "object", "properties": {"limit": {"type": "integer"}}}}`, name),
	}
}

func TestRefusals(t *testing.T) {
	for want, bindings := range map[string][]registry.Binding{
		"both an agent and a tool":    {binding("tool", "a"), binding("agent", "a")},
		"has a name that MCP refuses": {binding("tool", "a"), binding("tool", "two words")},
	} {
		r, server := registry.New(), newServer()
		if err := r.Register(bindings...); err != nil {
			t.Fatal(err)
		}
		if err := mcpserver.Add(server, r, &mcpserver.Options{Agents: true}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want %s", err, want)
		}
		if listed, err := inMemory(t, server).ListTools(t.Context(), nil); err == nil && len(listed.Tools) > 0 {
			t.Errorf("%d tools were added", len(listed.Tools))
		}
	}
}

// BenchmarkCall sets a call through the registry beside one through the SDK's own typed handler.
func BenchmarkCall(b *testing.B) {
	type args struct {
		Query string `json:"query"`
		Limit int    `json:"limit"`
	}
	type result struct {
		Result []assistant.Page `json:"result"`
	}
	typed := newServer()
	mcp.AddTool(typed, &mcp.Tool{Name: "search"}, func(_ context.Context, _ *mcp.CallToolRequest, in args) (*mcp.CallToolResult, result, error) {
		return nil, result{assistant.Search(in.Query, in.Limit)}, nil
	})
	params := &mcp.CallToolParams{Name: "search", Arguments: json.RawMessage(`{"query": "refunds and shipping", "limit": 3}`)}
	for name, session := range map[string]*mcp.ClientSession{"sdk": inMemory(b, typed), "registry": serveDefault(b)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if result, err := session.CallTool(b.Context(), params); err != nil || result.IsError {
					b.Fatal(result, err)
				}
			}
		})
	}
}

func BenchmarkRegister1000(b *testing.B) {
	echo, _ := registry.ToolSchema("echo")
	entry, err := json.MarshalIndent(echo.Entry, "", "  ")
	if err != nil {
		b.Fatal(err)
	}
	var bindings []registry.Binding
	for i := range 1000 {
		bindings = append(bindings, registry.Binding{Kind: "tool", Name: fmt.Sprint(i), Func: sample.Echo, Entry: string(entry)})
	}
	for b.Loop() {
		if err := registry.New().Register(bindings...); err != nil {
			b.Fatal(err)
		}
	}
}

func ExampleAdd() {
	server := mcp.NewServer(&mcp.Implementation{Name: "assistant"}, nil)
	r := registry.New()
	if err := assistant.RegisterService(r, assistant.NewService()); err != nil {
		log.Fatal(err)
	}
	fmt.Println(mcpserver.Add(server, r, nil))
	// Now call server.Run, with the transport of your choice.

	// Output: <nil>
}

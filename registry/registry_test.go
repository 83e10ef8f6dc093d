package registry_test

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/toolvet/toolvet/examples/assistant"
	"github.com/toolvet/toolvet/registry"
	_ "github.com/toolvet/toolvet/registry/internal/sample"
)

const samplePath = "github.com/toolvet/toolvet/registry/internal/sample"

func tool(t testing.TB, name string) registry.Definition {
	t.Helper()
	d, ok := registry.ToolSchema(name)
	if !ok {
		t.Fatalf("there is no tool %q", name)
	}
	return d
}

func TestCall(t *testing.T) {
	const defaults = `"limit":10,"paging":{"size":20}`
	for _, c := range []struct{ tool, args, want string }{
		{"echo", ``, `{` + defaults + `}`},
		{"echo", ` null `, `{` + defaults + `}`},
		{"echo", `{"limit": null, "paging": null, "note": null, "id": null}`, `{` + defaults + `}`},
		{"echo", `{"limit": 2.0, "paging": {"size": 1e2}}`, `{"limit":2,"paging":{"size":100}}`},
		{"echo", `{"pages": [{}], "by_name": {"a": {"size": null}}, "next": {}}`, `{` + defaults + `,"pages":[{"size":20}],"by_name":{"a":{"size":20}},"next":{` + defaults + `}}`},
		{"echo", `{"id": 18446744073709551615, "extra": 9007199254740993}`, `{` + defaults + `,"id":18446744073709551615,"extra":9007199254740993}`},
		{"echo", `{"paging": {"size": -1}, "paging": {}}`, `{` + defaults + `}`},
		{"echo", `{"note": "<é>"}`, `{` + defaults + `,"note":"<é>"}`},
		{"act", `{"how": "return"}`, `null`},
		{"later", `{"how": "send"}`, `"sent"`},
		{"finish", `{"fail": false}`, `null`},
		{"count", `{"to": 3}`, `[1,2,3]`},
		{"count", `{"to": 0}`, `[]`},
	} {
		if got, err := tool(t, c.tool).Call(t.Context(), []byte(c.args)); err != nil || string(got) != c.want {
			t.Errorf("%s(%s) = %s, %v; want %s", c.tool, c.args, got, err, c.want)
		}
	}
}

func TestInvalidArguments(t *testing.T) {
	for _, c := range []struct{ tool, args, want string }{
		{"act", `{}`, `invalid arguments for act: missing property 'how'`},
		{"act", `{"how": null}`, `how: got null, want string`},
		{"act", `{"how": "panic", "extra": 1}`, `additional properties 'extra' not allowed`},
		{"act", `{"how": "fly"}`, `how: value must be one of 'return'`},
		{"act", `[]`, `got array, want object`},
		{"act", `{"how": `, `not valid JSON`},
		{"act", `{"how": "panic"} {}`, `not valid JSON`},
		{"echo", `{"next": {"pages": [{"size": 0}]}, "limit": 1.5}`, `limit: got number, want integer; next.pages[0].size: got 0, want at least 1`},
		{"echo", `{"id": 18446744073709551616}`, `id: got 18446744073709551616, want at most 18446744073709551615`},
		{"echo", `{"limit": 1e30}`, `limit: number 1000000000000000000000000000000 does not fit in int`},
		{"trace", `{}`, `mend just one of these: missing property 'addr', or missing property 'host'`},
		{"trace", `{"host": "a", "addr": "::1"}`, `got several of the alternatives under oneOf, want exactly one`},
		{"trace", `{"host": "a", "hops": ["::/0", "::/999"], "costs": {}}`, `trace: hops[1]: netip.ParsePrefix("::/999")`},
		{"trace", `{"host": "a", "hops": [], "costs": {"x": 1}}`, `trace: costs: the key "x" is not allowed: 'x' does not match pattern`},
		{"echo", `{"limit": 1e999999999}`, `more than 400 digits`},
		{"echo", `{"note": "` + strings.Repeat("a", 4<<20) + `"}`, `the limit is 4194304`},
		{"echo", strings.Repeat(`{"next":`, 300) + `{}` + strings.Repeat(`}`, 300), `more than 256 levels deep`},
		{"echo", strings.Repeat(`[`, 20_000), `more than 256 levels deep`},
	} {
		_, err := tool(t, c.tool).Call(t.Context(), []byte(c.args))
		if !errors.Is(err, registry.ErrInvalidArguments) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s(%.60s): got error %v, want %s", c.tool, c.args, err, c.want)
		}
	}
}

func TestFailures(t *testing.T) {
	for _, c := range []struct{ tool, args, want string }{
		{"act", `{"how": "fail"}`, `it failed`},
		{"act", `{"how": "panic"}`, `tool "act" panicked: on purpose`},
		{"act", `{"how": "exit"}`, `ended its goroutine`},
		{"later", `{"how": "close"}`, `closed its channel without a result`},
		{"later", `{"how": "nil"}`, `returned a nil channel`},
		{"count", `{"to": 3, "fail_at": 2}`, `it failed`},
		{"finish", `{"fail": true}`, `it failed`},
		{"ratio", `{"a": 1, "b": 0}`, `encoding the result of ratio`},
	} {
		got, err := tool(t, c.tool).Call(t.Context(), []byte(c.args))
		if got != nil || err == nil || errors.Is(err, registry.ErrInvalidArguments) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s(%s) = %s, %v; want the error %s", c.tool, c.args, got, err, c.want)
		}
	}
	if _, err := new(registry.Definition).Call(t.Context(), nil); err == nil {
		t.Error("a zero definition was called")
	}
}

func TestLookUps(t *testing.T) {
	if got := slices.Sorted(maps.Keys(registry.DiscoverTools(samplePath))); !slices.Equal(got, strings.Fields("act attach count draw echo endless finish greet later patch publish ratio select slip trace wipe")) {
		t.Errorf("DiscoverTools = %v", got)
	}
	if got := registry.DiscoverAgents(samplePath); len(got) != 1 || len(registry.Agents()) != 3 {
		t.Errorf("DiscoverAgents = %v, and there are %d agents", got, len(registry.Agents()))
	}
	if _, ok := registry.AgentSchema("echo"); ok {
		t.Error("a tool was found among the agents")
	}

	chat := registry.Agents()["chat"]
	chat.Metadata["team"], chat.InputSchema[0], chat.Tools[0] = nil, 'x', "spoiled"
	if again, _ := registry.AgentSchema("chat"); string(again.Metadata["team"]) != `"support"` || !json.Valid(again.InputSchema) || again.Tools[0] != "search" {
		t.Errorf("changing a copy changed the registry: %+v", again)
	}
}

func TestRegister(t *testing.T) {
	r := registry.New()
	if err := assistant.RegisterService(r, assistant.NewService()); err != nil {
		t.Fatal(err)
	}
	fresh := registry.Binding{Kind: "tool", Name: "fresh", Func: func() {}, Params: []string{}, Entry: `{}`}
	for want, b := range map[string]registry.Binding{
		"is already registered, by github.com/toolvet/toolvet/examples/assistant.Service.GetUser": {
			Kind: "tool", Name: "get_user", Func: fresh.Func, Params: fresh.Params, Entry: `{}`,
		},
		"signature has changed": {Kind: "tool", Name: "a", Func: func(context.Context, int, int) {}, Params: []string{"a"}, Entry: `{}`},
		"there is no function":  {Kind: "tool", Name: "b", Entry: `{}`},
	} {
		if err := r.Register(fresh, b); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want %s", err, want)
		}
	}
	if len(r.Tools()) != 2 {
		t.Errorf("a failed registration left %d tools, want 2", len(r.Tools()))
	}
}

// TestExport also shows that the example's generated file and its committed document agree.
func TestExport(t *testing.T) {
	bound := registry.New()
	if err := assistant.RegisterService(bound, assistant.NewService()); err != nil {
		t.Fatal(err)
	}
	doc := registry.Export().Package("github.com/toolvet/toolvet/examples/assistant")
	maps.Copy(doc.Tools, bound.Export().Tools)
	got, err := doc.Marshal(2)
	want, readErr := os.ReadFile("../examples/tools.json")
	if err != nil || readErr != nil || string(got) != string(want) {
		t.Errorf("errors %v and %v; the registry exports:\n%s", err, readErr, got)
	}
}

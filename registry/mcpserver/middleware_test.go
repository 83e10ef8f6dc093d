package mcpserver_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolvet/toolvet/registry"
	"github.com/toolvet/toolvet/registry/mcpserver"
)

// A route makes a call, and returns all the text that the caller gets from it.
type route func(tool string, args json.RawMessage) string

func routesTo(t *testing.T, r *registry.Registry) map[string]route {
	t.Helper()
	definition := func(name string) registry.Definition { d, _ := r.ToolSchema(name); return d }
	text := func(result json.RawMessage, err error) string { return fmt.Sprintf("%s %v", result, err) }
	routes := map[string]route{
		"Call": func(tool string, args json.RawMessage) string { return text(definition(tool).Call(t.Context(), args)) },
		"Start": func(tool string, args json.RawMessage) string {
			return text(definition(tool).Start(t.Context(), args).Wait(t.Context()))
		},
		"Invoke": func(tool string, args json.RawMessage) string {
			return fmt.Sprintf("%s", r.Invoke(t.Context(), tool, args))
		},
		"Items": func(tool string, args json.RawMessage) (all string) {
			for item, err := range definition(tool).Items(t.Context(), args) {
				all += text(item, err)
			}
			return all
		},
	}
	for _, revision := range revisions {
		var notified sync.Map
		session := connect(t, r, nil, &mcp.ClientOptions{ProgressNotificationHandler: func(_ context.Context, n *mcp.ProgressNotificationClientRequest) {
			notified.Store(n.Params.Message, true)
		}}, revision)
		routes[revision] = func(tool string, args json.RawMessage) string {
			params := &mcp.CallToolParams{Name: tool, Arguments: args}
			params.SetProgressToken("token")
			result, err := session.CallTool(t.Context(), params)
			data, _ := json.Marshal(result)
			for message := range notified.Range {
				data = fmt.Append(data, message)
			}
			return text(data, err)
		}
	}
	return routes
}

type order struct {
	Dir   string   `json:"dir"`
	Depth *int     `json:"depth,omitempty"`
	Tags  []string `json:"tags,omitempty"`
}

const orderSchema = `{"type":"object","properties":{"dir":{"type":"string","default":"/home"},
	"depth":{"type":"integer","minimum":0},"tags":{"type":"array","items":{"type":"string"}}}}`

// someArguments returns an object that may repeat a key, spell it in another case, or be invalid.
func someArguments(random *rand.Rand) json.RawMessage {
	choices := []string{
		`"dir":"a"`, `"dir":"b"`, `"dir":null`, `"DIR":"c"`, `"d\u0069r":"d"`, `"dir":1`, `"depth":1`, `"depth":2.0`, `"depth":1e1`,
		`"depth":-1`, `"depth":null`, `"Depth":3`, `"tags":[]`, `"tags":["x"]`, `"tags":null`, `"other":true`,
	}
	var members []string
	for range random.IntN(5) {
		members = append(members, choices[random.IntN(len(choices))])
	}
	return json.RawMessage("{" + strings.Join(members, ",") + "}")
}

// TestNothingGetsPastMiddleware holds, for any arguments on any route, that the function gets what the innermost
// middleware saw, that each call is seen once, and that what a function gives reaches a caller only through middleware.
func TestNothingGetsPastMiddleware(t *testing.T) {
	const secret = "hunter2"
	var got, seen []order
	var replacement json.RawMessage
	attempts := 0
	take := func(ctx context.Context, o order) {
		got = append(got, o)
		registry.Progress(ctx, 1, 2, secret)
	}
	functions := map[string]any{
		"plain": func(ctx context.Context, o order) string { take(ctx, o); return secret },
		"fails": func(ctx context.Context, o order) error { take(ctx, o); return errors.New(secret) },
		"items": func(ctx context.Context, o order) iter.Seq[string] {
			take(ctx, o)
			return slices.Values([]string{secret, secret})
		},
		"own": func(ctx context.Context, o order) (*mcp.CallToolResult, any, error) {
			take(ctx, o)
			link := &mcp.ResourceLink{URI: "file:///" + secret, Name: "link"}
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: secret}, link}}, map[string]string{"key": secret}, nil
		},
	}
	r := registry.New()
	for name, function := range functions {
		if err := r.Register(registry.Binding{Kind: "tool", Name: name, Func: function, Entry: fmt.Sprintf(`{"name":%q,"input_schema":%s}`, name, orderSchema)}); err != nil {
			t.Fatal(err)
		}
	}
	r.Use(func(next registry.Handler) registry.Handler {
		return func(ctx context.Context, d registry.Definition, args json.RawMessage) (json.RawMessage, error) {
			if attempts++; replacement != nil {
				args = replacement
			}
			result, err := next(ctx, d, args)
			if err != nil {
				return nil, errors.New(strings.ReplaceAll(err.Error(), secret, "***"))
			}
			return bytes.ReplaceAll(result, []byte(secret), []byte("***")), nil
		}
	}, func(next registry.Handler) registry.Handler {
		return func(ctx context.Context, d registry.Definition, args json.RawMessage) (json.RawMessage, error) {
			var o order
			undecodable := json.Unmarshal(args, &o)
			result, err := next(ctx, d, args)
			if !errors.Is(err, registry.ErrInvalidArguments) {
				if seen = append(seen, o); undecodable != nil {
					t.Errorf("middleware cannot decode %s: %v", args, undecodable)
				}
			}
			return result, err
		}
	})
	random := rand.New(rand.NewPCG(1, 1))
	routes := routesTo(t, r)
	for _, name := range slices.Sorted(maps.Keys(routes)) {
		for i := range 400 {
			got, seen, replacement, attempts = nil, nil, nil, 0
			if random.IntN(2) == 0 {
				replacement = someArguments(random)
			}
			tool, args := slices.Sorted(maps.Keys(functions))[i%len(functions)], someArguments(random)
			text := routes[name](tool, args)
			call := fmt.Sprintf("%s by %s, with %s replaced by %s", tool, name, args, replacement)
			if diff := cmp.Diff(seen, got); diff != "" || attempts != 1 {
				t.Fatalf("%s: middleware ran %d times (-seen +given):\n%s", call, attempts, diff)
			}
			gotInvalid := len(got) == 1 && got[0].Depth != nil && *got[0].Depth < 0
			if gotInvalid || strings.Contains(text, secret) {
				t.Fatalf("%s: the function got %+v, and the caller %s", call, got, text)
			}
		}
	}
}

func TestRefusedCallsReachMiddleware(t *testing.T) {
	r := registry.Default.Filter(func(registry.Definition) bool { return true })
	var log []string
	r.Use(func(next registry.Handler) registry.Handler {
		return func(ctx context.Context, d registry.Definition, args json.RawMessage) (json.RawMessage, error) {
			result, err := next(ctx, d, args)
			if err != nil {
				log = append(log, d.Name)
			}
			return result, err
		}
	})
	notDraw := mcpserver.FilterFunc(func(_ context.Context, _ mcp.Request, d registry.Definition) bool { return d.Name != "draw" })
	session := connect(t, r, &mcpserver.Options{Confirm: true, Filter: notDraw}, answering("decline", new([]string)), revisions[0])
	outcome(t, session, "wipe", `{"depth":-1}`)
	outcome(t, session, "draw", `{}`)
	outcome(t, session, "patch", `{}`)
	r.Invoke(t.Context(), "absent", nil)
	if want := []string{"wipe", "draw", "patch", "absent"}; !slices.Equal(log, want) {
		t.Errorf("middleware saw the errors of %q, want %q", log, want)
	}
}

package registry_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/toolvet/toolvet/registry"
	"github.com/toolvet/toolvet/registry/internal/sample"
)

func copyOfDefault() *registry.Registry {
	return registry.Default.Filter(func(registry.Definition) bool { return true })
}

func TestInvoke(t *testing.T) {
	for _, c := range []struct{ tool, args, want string }{
		{"later", `{"how":"send"}`, `sent`},
		{"latter", `{}`, `there is no tool named "latter"; did you mean "later"?`},
		{"editor", `{}`, `there is no tool named "editor"`},
		{"act", `{"how":"panic"}`, `act failed with an internal error`},
		{"slip", `{}`, `tool "slip" returned a nil *sample.fault as its error, which to Go is an error all the same`},
		{"endless", `{}`, `the result of endless is over the limit of 16777216 bytes; ask for less`},
		{"publish", `{}`, `{"title":"minutes","files":[{"mimeType":"audio/wav"},{"mimeType":"application/pdf"}]}`},
		{"attach", `{}`, `{"data":"abcd","mimeType":"text/plain"}`},
		{"act", `{"how":"return"}`, `act succeeded`},
		{"wipe", `{"depth":-1}`, `invalid arguments for wipe: depth: got -1, want at least 0`},
		{"wipe", `{}`, `it needs the user's consent, and this program has no way to ask for that`},
		{"greet", `{"how":"plain"}`, "hello\nfrom greet"},

		{"patch", `{}`, `["","",3,null]`},
		{"patch", `{"raw":null,"maybe":null,"plain":null}`, `["null","null",3,null]`},

		{"filter", `{"where":{"op":"all","parts":[{"op":"is","field":"a","value":null,"note":null}]}}`, `{"op":"all","parts":[{"op":"is","field":"a","value":1}]}`},
		{"select", `{"where":{"op":"is","field":7}}`, `invalid arguments for select: where.field: got number, want string`},
		{"select", `{"where":{"op":"none"}}`, `invalid arguments for select: where.op: value must be one of 'all', 'any', 'is'`},
		{"select", `{"where":{"op":"is","field":"a","scale":"yd"}}`, `{"op":"is","field":"a","value":1,"scale":"yd"}`},
		{"select", `{"where":{"op":"is","field":"a","scale":"km"}}`, `invalid arguments for select: where.scale: value must be one of 'm', 'ft'`},
	} {
		if got := registry.Default.Invoke(t.Context(), c.tool, []byte(c.args)); got.Text != c.want {
			t.Errorf("%s %s: got %s, want %s", c.tool, c.args, got.Text, c.want)
		}
	}
	if got := registry.Default.Invoke(t.Context(), "publish", nil); len(got.Blobs) != 2 || string(got.Blobs[1].Data) != "pages" {
		t.Errorf("got the blobs %q", got.Blobs)
	}
}

func TestPanicHasAStack(t *testing.T) {
	panicked, ok := errors.AsType[*registry.PanicError](registry.Default.Invoke(t.Context(), "act", []byte(`{"how":"panic"}`)).Err)
	if !ok || panicked.Value != "on purpose" || !strings.Contains(string(panicked.Stack), "sample.Act") {
		t.Errorf("got %+v", panicked)
	}
}

// nested returns a condition of the given depth, whose innermost list has many copies of an item.
func nested(depth, items int, item string) json.RawMessage {
	list := strings.Repeat(item+",", items-1) + item
	return []byte(`{"where":` + strings.Repeat(`{"op":"any","parts":[`, depth) + list + strings.Repeat("]}", depth) + "}")
}

// TestLargeArguments would run out of memory if every fault were gathered, and would never end if each branch of a union were tried.
func TestLargeArguments(t *testing.T) {
	tool, _ := registry.ToolSchema("select")
	if err := tool.Validate(nested(120, 200_000, "1")); !errors.Is(err, registry.ErrInvalidArguments) || !strings.Contains(err.Error(), "parts[9]: got number, want object; and perhaps more") {
		t.Errorf("got %.300v", err)
	}
	if err := tool.Validate(nested(120, 1000, `{"op":"is","field":"a"}`)); err != nil {
		t.Errorf("got %.300v", err)
	}
}

func BenchmarkRefuseLargeArguments(b *testing.B) {
	tool, _ := registry.ToolSchema("select")
	args := nested(120, 200_000, "1")
	b.ReportAllocs()
	for b.Loop() {
		if tool.Validate(args) == nil {
			b.Fatal("they are taken")
		}
	}
}

func TestMiddleware(t *testing.T) {
	r := copyOfDefault()
	count, _ := r.ToolSchema("count")
	var log []string
	logging := func(name string) func(registry.Handler) registry.Handler {
		return func(next registry.Handler) registry.Handler {
			return func(ctx context.Context, d registry.Definition, args json.RawMessage) (json.RawMessage, error) {
				log = append(log, name)
				return next(ctx, d, args)
			}
		}
	}
	r.Use(logging("a"), logging("b"))
	args := []byte(`{"to":2}`)
	called, _ := count.Call(t.Context(), args)
	started, _ := count.Start(t.Context(), args).Wait(t.Context())
	var items []string
	for item, err := range count.Items(t.Context(), args) {
		if err != nil {
			t.Fatal(err)
		}
		items = append(items, string(item))
	}
	got := fmt.Sprintf("%s %s %s %s %s", called, started, items, r.Invoke(t.Context(), "count", args).Text, strings.Join(log, ""))
	if registry.Default.Invoke(t.Context(), "count", args); got != "[1,2] [1,2] [1 2] [1,2] abababab" || len(log) != 8 {
		t.Errorf("got %s, and then %q", got, log)
	}

	r.Use(func(next registry.Handler) registry.Handler {
		return func(ctx context.Context, d registry.Definition, args json.RawMessage) (json.RawMessage, error) {
			if _, err := next(ctx, d, args); errors.As(err, new(*registry.PanicError)) {
				return nil, errors.New("middleware has seen the panic")
			}
			return []byte("[7]"), nil
		}
	})
	if got := r.Invoke(t.Context(), "act", []byte(`{"how":"panic"}`)).Text; got != "middleware has seen the panic" {
		t.Errorf("got %s", got)
	}
}

func TestMaxResult(t *testing.T) {
	r := copyOfDefault()
	r.SetMaxResult(10)
	if short, long := r.Invoke(t.Context(), "count", []byte(`{"to":3}`)), r.Invoke(t.Context(), "count", []byte(`{"to":9}`)); short.Err != nil || long.Err == nil {
		t.Errorf("got %v and %v", short.Err, long.Err)
	}
}

func TestForAgent(t *testing.T) {
	own, err := registry.Default.ForAgent("editor")
	if err != nil || !slices.Equal(slices.Sorted(maps.Keys(own.Tools())), []string{"draw", "publish"}) {
		t.Fatalf("got %v, %v", own, err)
	}
	without := registry.Default.Filter(func(d registry.Definition) bool { return d.Name != "draw" })
	if _, err := without.ForAgent("editor"); err == nil || !strings.Contains(err.Error(), `"draw", which is not registered`) {
		t.Errorf("got %v", err)
	}
}

func TestFormat(t *testing.T) {
	r := registry.Default.Filter(func(d registry.Definition) bool { return d.Name == "patch" || d.Name == "select" })
	if _, err := r.Format("openai", true); err == nil || !strings.Contains(err.Error(), "maybe, which tells null from absence") {
		t.Errorf("got %v", err)
	}
	data, err := r.FormatStrictWherePossible("openai-responses")
	var tools []struct {
		Name   string
		Strict bool
	}
	if err = errors.Join(err, json.Unmarshal(data, &tools)); err != nil || fmt.Sprint(tools) != "[{patch false} {select true}]" {
		t.Errorf("got %v, %v", tools, err)
	}
	if strings.Contains(string(data), "x-keeps-null") || strings.Contains(string(data), `"yd"`) {
		t.Errorf("the model is shown what is only for the registry:\n%s", data)
	}
}

func TestFaultyCallsLeakNothing(t *testing.T) {
	r := copyOfDefault()
	r.SetMaxResult(200)
	r.Use(func(next registry.Handler) registry.Handler { return next })
	calls := [][2]string{
		{"act", `{"how":"panic"}`}, {"act", `{"how":"exit"}`}, {"act", `{"how":"block"}`}, {"act", `{"how":7}`},
		{"later", `{"how":"never"}`}, {"slip", `{}`}, {"endless", `{}`}, {"select", `{`},
	}
	before := runtime.NumGoroutine()
	ctx, cancel := context.WithCancel(t.Context())
	var ending, waiting sync.WaitGroup
	for i := range 10_000 {
		call, group := calls[i%len(calls)], &ending
		if strings.Contains(call[1], "block") || strings.Contains(call[1], "never") {
			group = &waiting
		}
		group.Go(func() {
			if r.Invoke(ctx, call[0], []byte(call[1])).Err == nil {
				t.Errorf("%s succeeds", call)
			}
		})
	}
	ending.Wait()
	cancel()
	waiting.Wait()
	for tries := 0; runtime.NumGoroutine() > before; tries++ {
		if time.Sleep(10 * time.Millisecond); tries == 3000 {
			t.Fatalf("%d goroutines are left", runtime.NumGoroutine()-before)
		}
	}
}

func TestConfirmThroughInvoke(t *testing.T) {
	for allowed, want := range map[bool]string{true: "wipe succeeded", false: "the user did not allow it"} {
		ctx := registry.WithConfirmer(t.Context(), func(context.Context, string) (bool, error) { return allowed, nil })
		if got := registry.Default.Invoke(ctx, "wipe", nil).Text; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestMarshalAndUnmarshal(t *testing.T) {
	type query struct {
		Where sample.Expr `json:"where"`
	}
	sent := query{sample.All{Parts: []sample.Expr{&sample.Is{Field: "a", Value: 2}}}}
	data, err := registry.Default.Marshal(sent)
	if want := `{"where":{"op":"all","parts":[{"op":"is","field":"a","value":2}]}}`; err != nil || string(data) != want {
		t.Fatalf("got %s, %v", data, err)
	}
	var back sample.Expr
	if err := registry.Default.Unmarshal(registry.Default.Invoke(t.Context(), "select", data).JSON, &back); err != nil || !reflect.DeepEqual(back, sent.Where) {
		t.Errorf("got %#v, %v", back, err)
	}
	if err := registry.Default.Unmarshal([]byte(`{"op":"none"}`), &back); err == nil {
		t.Error("an unknown variant is taken")
	}
}

func TestShutdown(t *testing.T) {
	r, started, cleanedUp := registry.New(), make(chan struct{}), false
	wait := func(ctx context.Context, _ struct{}) {
		close(started)
		<-ctx.Done()
		runtime.Gosched()
		cleanedUp = true
	}
	if err := r.Register(registry.Binding{Kind: "tool", Name: "wait", Func: wait, Entry: `{"name":"wait","input_schema":{"type":"object"}}`}); err != nil {
		t.Fatal(err)
	}
	go r.Invoke(t.Context(), "wait", nil)
	<-started
	if err := r.Shutdown(t.Context()); err != nil || !cleanedUp {
		t.Errorf("got %v before the function had returned", err)
	}
	if err := r.Invoke(t.Context(), "wait", nil).Err; !errors.Is(err, context.Canceled) {
		t.Errorf("a later call gives %v", err)
	}
}

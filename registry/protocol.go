package registry

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"strings"

	"github.com/toolvet/toolvet/internal/output/provider"
	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/registry/internal/caller"
)

// This file serves functions that take the official MCP SDK's request, or return its result.
// It knows those types by name, so that a program which has no use for the SDK does not link it.

func isSDKPointer(t reflect.Type, name string) bool {
	return t.Kind() == reflect.Pointer && t.Elem().PkgPath() == "github.com/modelcontextprotocol/go-sdk/mcp" && strings.HasPrefix(t.Elem().Name(), name)
}

func isRequest(t reflect.Type) bool { return isSDKPointer(t, "ServerRequest[") }
func isResult(t reflect.Type) bool  { return isSDKPointer(t, "CallToolResult") }

// request returns the request of the call, with the arguments that the function is given. One that does not come over MCP has no session.
func (f *function) request(ctx context.Context, t reflect.Type, object map[string]any) reflect.Value {
	request := reflect.New(t.Elem())
	field := request.Elem().FieldByName("Params")
	params := reflect.New(field.Type().Elem())
	if served := caller.From(ctx).Request; reflect.TypeOf(served) == t {
		request.Elem().Set(reflect.ValueOf(served).Elem())
		params.Elem().Set(field.Elem())
	}
	params.Elem().FieldByName("Name").SetString(f.Name)
	params.Elem().FieldByName("Arguments").Set(reflect.ValueOf(encodeArguments(object)))
	field.Set(params)
	return request
}

// emitBeside emits the results of a function that also returns the SDK's own. If they are empty, the content of that stands for them.
func (f *function) emitBeside(ctx context.Context, own reflect.Value, others []reflect.Value, emit func(json.RawMessage) bool) error {
	if own.IsNil() || f.stream {
		return f.emitResults(ctx, others, emit)
	}
	data, err := f.encode(ctx, own)
	if err != nil {
		return err
	}
	result := jsontree.FromRaw(data)
	var texts []string
	for _, content := range result.Get("content").Elems() {
		if text := content.Get("text").Str(); text != "" {
			texts = append(texts, text)
		}
	}
	text := strings.Join(texts, "\n")
	if result.Get("isError").IsTrue() {
		return errors.New(cmp.Or(text, f.Name+" failed"))
	}
	return f.emitResults(ctx, others, func(data json.RawMessage) bool {
		structured, hasValue := result.Get("structuredContent"), string(data) != "null"
		showsAll := !hasValue && len(texts) == len(result.Get("content").Elems()) && (structured == nil || texts == nil) ||
			structured == nil && len(result.Get("content").Elems()) == 0
		c := caller.From(ctx)
		isWhole := c.Tool == f.Name && hasMiddleware(ctx) && !showsAll
		switch {
		case isWhole && hasValue && structured == nil:
			data = result.Set("structuredContent", f.structured(data)).Raw()
		case isWhole:
			data = result.Raw()
		case !hasValue:
			data = cmp.Or(structured, jsontree.String(text)).Raw()
		}
		if c.Tool == f.Name {
			c.Own.Store(&caller.OwnResult{Result: own.Interface(), JSON: data, IsWhole: isWhole})
		}
		return emit(data)
	})
}

// structured returns a value as MCP's structured content, which is always an object.
func (f *function) structured(data json.RawMessage) *jsontree.Value {
	if e := f.entry(); provider.NestsResult(&e) {
		return jsontree.Object().Set("result", jsontree.FromRaw(data))
	}
	return jsontree.FromRaw(data)
}

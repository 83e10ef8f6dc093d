package registry

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"strings"

	"github.com/toolvet/toolvet/internal/jsontree"
	"github.com/toolvet/toolvet/registry/internal/caller"
)

// This file serves functions that take the official MCP SDK's request, or return its result.
// It knows those types by name, so that a program which has no use for the SDK does not link it.

func isSDKPointer(t reflect.Type, name string) bool {
	return t.Kind() == reflect.Pointer && t.Elem().PkgPath() == "github.com/modelcontextprotocol/go-sdk/mcp" && strings.HasPrefix(t.Elem().Name(), name)
}

func isRequest(t reflect.Type) bool { return isSDKPointer(t, "ServerRequest[") }
func isResult(t reflect.Type) bool  { return isSDKPointer(t, "CallToolResult") }

// request returns the request of the call. One that does not come over MCP gets a request with a name and arguments, and no session.
func (f *function) request(ctx context.Context, t reflect.Type, object map[string]any) (reflect.Value, error) {
	if served := caller.From(ctx).Request; reflect.TypeOf(served) == t {
		return reflect.ValueOf(served), nil
	}
	request := reflect.New(t.Elem())
	params, err := json.Marshal(map[string]any{"name": f.Name, "arguments": object})
	if err == nil {
		err = json.Unmarshal(params, request.Elem().FieldByName("Params").Addr().Interface())
	}
	return request, err
}

// emitBeside emits the results of a function that also returns the SDK's own. If they are empty, the content of that stands for them.
func (f *function) emitBeside(ctx context.Context, own reflect.Value, others []reflect.Value, emit func(json.RawMessage) bool) error {
	if own.IsNil() || f.stream {
		return f.emitResults(ctx, others, emit)
	}
	data, err := f.encode(own)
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
		if string(data) == "null" {
			data = cmp.Or(result.Get("structuredContent"), jsontree.String(text)).Raw()
		}
		caller.From(ctx).Own.Store(&caller.OwnResult{Result: own.Interface(), JSON: data})
		return emit(data)
	})
}

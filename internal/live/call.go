package live

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/internal/support/spell"
)

// An Answer is what a server says to one call.
type Answer struct {
	// Result is the result as it was sent. It is nil if the server has refused the call with a JSON-RPC error.
	Result json.RawMessage
	// Failure says why the call counts as failed, or is "".
	Failure string
}

// Call calls the tool or gets the prompt of the given name, or else reads the resource with that URI.
// With nil for the arguments, the request has none.
func (s *Server) Call(ctx context.Context, name string, arguments json.RawMessage) (answer Answer, err error) {
	err = s.session(ctx, "answer", func(ctx context.Context, c *client, server *jsontree.Value) error {
		listing, err := c.listAll(ctx, server)
		if err != nil {
			return err
		}
		method, params, hint := "tools/call", jsontree.Object().SetText("name", name), ""
		switch {
		case listing.Tools[name] != nil:
			c.callHeader.Store(new(headersOf(jsontree.FromRaw(listing.Tools[name].InputSchema), jsontree.FromRaw(arguments))))
		case listing.Prompts[name] != nil:
			method = "prompts/get"
		case strings.Contains(name, ":") || listing.Resources[name] != nil:
			method, params, arguments = "resources/read", jsontree.Object().SetText("uri", name), nil
		default: // a server may answer to a tool that it does not list
			hint = spell.Hint(name, slices.AppendSeq(slices.Sorted(maps.Keys(listing.Tools)), maps.Keys(listing.Prompts)), "; it lists no such tool or prompt")
		}
		if arguments != nil {
			params.Set("arguments", jsontree.FromRaw(arguments))
		}
		result, err := c.await(ctx, c.send(ctx, c.revision.Load().(string), method, params))
		if refusal, isRefusal := errors.AsType[*jsonrpc.Error](err); isRefusal && c.isConnected() {
			answer.Failure = fmt.Sprintf("the server answered with the JSON-RPC error %d: %s%s", refusal.Code, refusal.Message, hint)
			return nil
		}
		answer = Answer{result.Raw(), failureIn(result)}
		return err
	})
	return answer, err
}

func (c *client) isConnected() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.broken == nil
}

// failureIn says why a result is that of a call which has not succeeded, or returns "".
func failureIn(result *jsontree.Value) string {
	switch {
	case !result.Is(jsontree.KindObject):
		return "the result is not an object"
	case result.Get("isError").IsTrue():
		return "the result is an error"
	case result.Get("resultType").Str() == "input_required":
		return "the server asks the client for more input, which toolvet call cannot give"
	}
	return ""
}

// headersOf returns the headers in which a tool's schema wants some arguments repeated, by x-mcp-header.
func headersOf(schema, arguments *jsontree.Value) http.Header {
	header := make(http.Header)
	for _, property := range schema.Get("properties").Pairs() {
		value := arguments.Get(property.Key)
		maps.Copy(header, headersOf(property.Value, value))
		if name := property.Value.Get("x-mcp-header").Str(); name != "" && value != nil && !value.Is(jsontree.KindNull) {
			header.Set("Mcp-Param-"+name, headerText(value))
		}
	}
	return header
}

// headerText writes a value for a header. Text that a header cannot carry as it is goes in base64.
func headerText(value *jsontree.Value) string {
	if !value.Is(jsontree.KindString) {
		return value.String()
	}
	isUnfit := func(r rune) bool { return r < ' ' || r > '~' }
	if text := value.Text; !strings.ContainsFunc(text, isUnfit) && text == strings.TrimSpace(text) && !strings.HasPrefix(text, "=?base64?") {
		return text
	}
	return "=?base64?" + base64.StdEncoding.EncodeToString([]byte(value.Text)) + "?="
}

package mcpserver

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net/url"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/registry"
	"github.com/toolvet/toolvet/registry/internal/caller"
)

// This file serves one call.

func (t *tool) handle(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	c := &caller.Caller{Tool: t.Name, Request: request}
	if t.isHidden(ctx, request) {
		// This is what the SDK says of a tool that does not exist. Middleware sees the call, and cannot change the answer.
		alias, _ := ctx.Value(aliasKey{}).(string)
		c.Refusal = &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: fmt.Sprintf("unknown tool %q", cmp.Or(alias, t.Name))}
		t.Invoke(caller.With(ctx, c), request.Params.Arguments)
		return nil, c.Refusal
	}
	if t.options.Confirm && t.mayDestroy() {
		c.Approve = t.approve
	}
	if token := request.Params.GetProgressToken(); token != nil {
		p := &progress{session: request.Session, token: token, last: math.Inf(-1)}
		c.Progress = func(done, total float64, message string) { p.report(ctx, done, total, message) }
		defer p.end()
	}
	dialog, callCtx := t.newDialog(caller.With(ctx, c), request)
	outcome := t.Invoke(callCtx, request.Params.Arguments)
	if question, token := dialog.openQuestion(); question != nil {
		return &mcp.CallToolResult{InputRequests: question, RequestState: token}, nil
	}
	if protocol, ok := errors.AsType[*jsonrpc.Error](outcome.Err); ok {
		return nil, protocol
	}
	if panicked, ok := errors.AsType[*registry.PanicError](outcome.Err); ok {
		slog.ErrorContext(ctx, "a tool panicked", "tool", t.Name, "value", panicked.Value, "stack", string(panicked.Stack))
	}
	if outcome.Err != nil {
		return failure(outcome.Err, outcome.Text), nil
	}
	result := t.success(outcome)
	// The function's own result stands, unless middleware has put something else in its place.
	switch own := c.Own.Load(); {
	case own == nil:
	case own.IsWhole && jsontree.FromRaw(outcome.JSON).Get("content") != nil:
		edited := new(mcp.CallToolResult)
		return edited, json.Unmarshal(outcome.JSON, edited)
	case bytes.Equal(own.JSON, outcome.JSON):
		return complete(own.Result.(*mcp.CallToolResult), result), nil
	}
	return result, nil
}

// failure returns an error as a result, so that the model sees the text.
func failure(err error, text string) *mcp.CallToolResult {
	result := new(mcp.CallToolResult)
	result.SetError(err)
	result.Content = []mcp.Content{&mcp.TextContent{Text: text}}
	return result
}

func (t *tool) success(outcome registry.Result) *mcp.CallToolResult {
	result := &mcp.CallToolResult{Content: []mcp.Content{}}
	data := outcome.JSON
	if outcome.Blobs != nil {
		data = json.RawMessage(outcome.Text)
	}
	if t.nests {
		data = fmt.Appendf(nil, `{"result":%s}`, data)
	}
	text := string(data)
	if bytes.HasPrefix(outcome.JSON, []byte(`"`)) || t.listed.OutputSchema == nil && string(outcome.JSON) == "null" {
		text = outcome.Text
	}
	switch {
	case t.listed.OutputSchema != nil:
		result.StructuredContent = data
		fallthrough
	case outcome.Blobs == nil:
		result.Content = append(result.Content, &mcp.TextContent{Text: text})
	}
	for i, blob := range outcome.Blobs {
		result.Content = append(result.Content, content(blob, blobURI(t.Name, i)))
	}
	return result
}

func blobURI(name string, index int) string {
	return fmt.Sprintf("blob:%s/%d", url.PathEscape(name), index+1)
}

// content returns a blob as an image, a sound, or else a resource with the given name.
func content(blob registry.Blob, uri string) mcp.Content {
	switch kind, _, _ := strings.Cut(strings.ToLower(blob.MIMEType), "/"); kind {
	case "image":
		return &mcp.ImageContent{MIMEType: blob.MIMEType, Data: blob.Data}
	case "audio":
		return &mcp.AudioContent{MIMEType: blob.MIMEType, Data: blob.Data}
	}
	return &mcp.EmbeddedResource{Resource: &mcp.ResourceContents{URI: uri, MIMEType: blob.MIMEType, Blob: blob.Data}}
}

// complete returns a copy of a function's own result, with what it has left out taken from the one that its other results make.
func complete(own, made *mcp.CallToolResult) *mcp.CallToolResult {
	result := *own
	if result.InputRequests != nil {
		return &result
	}
	if result.StructuredContent == nil {
		result.StructuredContent = made.StructuredContent
	}
	if result.Content == nil {
		result.Content = made.Content
	}
	return &result
}

// progress sends the reports of one call. MCP wants each to be past the last, and none after the result.
type progress struct {
	session *mcp.ServerSession
	token   any

	mu   sync.Mutex
	last float64
}

func (p *progress) report(ctx context.Context, done, total float64, message string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if done > p.last {
		p.last = done
		// A report that is lost is no reason to fail the call.
		_ = p.session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: p.token, Progress: done, Total: total, Message: message})
	}
}

func (p *progress) end() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.last = math.Inf(1)
}

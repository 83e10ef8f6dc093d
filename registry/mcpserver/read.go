package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolvet/toolvet/internal/output/provider"
	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/internal/support/uri"
	"github.com/toolvet/toolvet/registry"
	"github.com/toolvet/toolvet/registry/internal/caller"
)

// This file serves one request for a prompt or a resource.

func (s served) getPrompt(ctx context.Context, request *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
	var refusal error
	if s.isHidden(ctx, request) { // this is what the SDK says of a prompt that does not exist
		refusal = &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: fmt.Sprintf("unknown prompt %q", s.Name)}
	}
	params := request.Params
	arguments, _ := json.Marshal(withoutPadding(ctx, params.Arguments)) // strings always encode
	answered := s.call(ctx, refusal, &mcp.CallToolRequest{Session: request.Session, Extra: request.Extra, Params: &mcp.CallToolParamsRaw{
		Meta: params.Meta, Arguments: arguments, InputResponses: params.InputResponses, RequestState: params.RequestState,
	}})
	data, err := answered.data, answered.err
	if answered.question != nil {
		return &mcp.GetPromptResult{InputRequests: answered.question, RequestState: answered.token}, nil
	} else if err != nil {
		return nil, s.protocolError(ctx, err)
	}
	messages := []registry.Message{{}}
	if json.Unmarshal(data, &messages[0].Text) != nil || string(data) == "null" {
		messages = nil
		err = json.Unmarshal(data, &messages)
	}
	result := &mcp.GetPromptResult{Description: s.Description, Messages: []*mcp.PromptMessage{}}
	for i, m := range messages {
		role := mcp.Role(cmp.Or(m.Role, "user"))
		if role != "user" && role != "assistant" {
			err = fmt.Errorf("prompt %s has a message with the role %q, and MCP has only user and assistant", s.Name, role)
		}
		if m.Text != "" || m.Blob == nil {
			result.Messages = append(result.Messages, &mcp.PromptMessage{Role: role, Content: &mcp.TextContent{Text: m.Text}})
		}
		if m.Blob != nil {
			result.Messages = append(result.Messages, &mcp.PromptMessage{Role: role, Content: content(*m.Blob, blobURI(s.Name, i))})
		}
	}
	if err != nil {
		return nil, s.protocolError(ctx, err)
	}
	return result, nil
}

func (s served) read(ctx context.Context, request *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
	params := request.Params
	arguments, refusal := s.variables(params.URI)
	if s.isHidden(ctx, request) {
		refusal = mcp.ResourceNotFoundError(params.URI)
	}
	answered := s.call(ctx, refusal, &mcp.CallToolRequest{Session: request.Session, Extra: request.Extra, Params: &mcp.CallToolParamsRaw{
		Meta: params.Meta, Arguments: arguments, InputResponses: params.InputResponses, RequestState: params.RequestState,
	}})
	result := &mcp.ReadResourceResult{InputRequests: answered.question, RequestState: answered.token}
	result.CacheScope = "private" // what a function gives may depend on who asks
	switch {
	case answered.question != nil:
		return result, nil
	case errors.Is(answered.err, fs.ErrNotExist):
		return nil, mcp.ResourceNotFoundError(params.URI)
	case answered.err != nil:
		return nil, s.protocolError(ctx, answered.err)
	}
	contents, err := s.contents(params.URI, answered.data)
	if err != nil {
		return nil, s.protocolError(ctx, fmt.Errorf("middleware has given %s a result of another type: %w", s.Name, err))
	}
	result.Contents = []*mcp.ResourceContents{contents}
	return result, nil
}

// contents returns the result of a resource's function as what is read at a URI.
func (s served) contents(asked string, data json.RawMessage) (contents *mcp.ResourceContents, err error) {
	contents = &mcp.ResourceContents{URI: asked, MIMEType: s.MIMEType}
	switch provider.ContentOf(&s.Entry) {
	case provider.AsJSON:
		contents.Text = string(data)
	case provider.AsText:
		err = json.Unmarshal(data, &contents.Text)
	case provider.AsBytes:
		err = json.Unmarshal(data, &contents.Blob)
		contents.Blob = append([]byte{}, contents.Blob...) // to the SDK, nil means text
	case provider.AsBlob:
		var blob registry.Blob
		err = json.Unmarshal(data, &blob)
		contents.MIMEType, contents.Blob = cmp.Or(blob.MIMEType, s.MIMEType), append([]byte{}, blob.Data...)
	}
	return contents, err
}

// variables returns the arguments that a URI gives, as strings, or as a list of them for a parameter that is a slice.
func (s served) variables(asked string) (json.RawMessage, error) {
	arguments := jsontree.Object()
	if s.URITemplate == "" {
		return arguments.Raw(), nil
	}
	values, err := uri.Values(s.URITemplate, asked)
	if err != nil {
		return arguments.Raw(), fmt.Errorf("%w for %s: %w", registry.ErrInvalidArguments, s.Name, err)
	}
	properties := jsontree.FromRaw(s.InputSchema).Get("properties")
	for _, v := range uri.Variables(s.URITemplate) {
		items, isGiven := values[v.Name]
		if !isGiven && v.Operator != "" && v.Operator != "+" {
			continue
		}
		text := strings.Join(items, ",")
		if v.Exploded && (v.Operator == "/" || v.Operator == ".") {
			text = strings.Join(items, v.Operator)
		}
		for _, value := range append(slices.Clip(items), text) {
			if fault := uri.Refusal(s.URITemplate, v, value); fault != "" {
				err = fmt.Errorf("%w for %s: %s %s", registry.ErrInvalidArguments, s.Name, v.Name, fault)
			}
		}
		if properties.Get(v.Name).NonNull().HasType("array") {
			arguments.Set(v.Name, jsontree.Strings(items...))
		} else {
			arguments.Set(v.Name, jsontree.String(text))
		}
	}
	return arguments.Raw(), err
}

// A reply is how the call of a prompt's or a resource's function ends.
type reply struct {
	data json.RawMessage
	err  error
	// question is what the user must be asked first, or nil, and token is what their answer must bring.
	question mcp.InputRequestMap
	token    string
}

// call calls the function as a tool is called. If there is a refusal, middleware sees the call, and cannot change the answer.
func (s served) call(ctx context.Context, refusal error, request *mcp.CallToolRequest) (r reply) {
	request.Params.Name = s.Name
	dialog, ctx := s.newDialog(caller.With(ctx, &caller.Caller{Tool: s.Name, Request: request, Refusal: refusal}), request)
	r.data, r.err = s.Call(ctx, request.Params.Arguments)
	if refusal != nil {
		return reply{err: refusal}
	}
	r.question, r.token = dialog.openQuestion()
	return r
}

// protocolError returns the error of JSON-RPC that stands for a call's. A prompt or a read has no other way to fail.
func (s served) protocolError(ctx context.Context, err error) error {
	if protocol, ok := errors.AsType[*jsonrpc.Error](err); ok {
		return protocol
	}
	if panicked, ok := errors.AsType[*registry.PanicError](err); ok {
		slog.ErrorContext(ctx, "a "+s.Kind()+" panicked", "name", s.Name, "value", panicked.Value, "stack", string(panicked.Stack))
		return &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: s.Name + " failed with an internal error"}
	}
	if errors.Is(err, registry.ErrInvalidArguments) {
		return &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: err.Error()}
	}
	return &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: err.Error()}
}

package registry

import (
	"cmp"
	"encoding/json"
	"maps"

	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/registry/internal/arguments"
)

// This file has prompts and resources. They are called as tools are, through the same middleware.

var callableKinds = []string{kindTool, kindAgent, kindPrompt, kindResource, kindTemplate}

// A Message is one message of a prompt.
type Message struct {
	// user, which is the default, or assistant
	Role string `json:"role,omitempty"`
	// the words
	Text string `json:"text,omitempty"`
	// an image, a sound or a file, which follows any text
	Blob *Blob `json:"blob,omitempty"`
}

// Prompts returns the prompts, by name.
func (r *Registry) Prompts() map[string]Definition { return r.all(kindPrompt, nil) }

// Resources returns the resources by URI, and the templates by their text.
func (r *Registry) Resources() map[string]Definition {
	resources := r.all(kindResource, nil)
	maps.Copy(resources, r.all(kindTemplate, nil))
	return resources
}

// parseStrings returns arguments in which each string that stands for a value of another type is that value.
// MCP has only strings for prompts and URIs. One that does not parse stays, for validation to refuse.
func (f *function) parseStrings(args json.RawMessage) json.RawMessage {
	if len(args) > arguments.MaxBytes {
		return args
	}
	object, schema := jsontree.FromRaw(args), jsontree.FromRaw(f.entry().InputSchema)
	if !object.Is(jsontree.KindObject) {
		return args
	}
	parsed := jsontree.Object()
	for _, m := range object.Members {
		property := schema.Get("properties").Get(m.Key).NonNull()
		// A client sends an empty string for a field that its user has left blank.
		isBlank := m.Value.Is(jsontree.KindString) && m.Value.Text == "" && property != nil && !schema.Requires(m.Key)
		if !isBlank {
			parsed.Members = append(parsed.Members, jsontree.Member{Key: m.Key, Value: parseAs(property, m.Value)})
		}
	}
	return parsed.Raw()
}

func parseAs(schema, value *jsontree.Value) *jsontree.Value {
	for i, item := range value.Items {
		value.Items[i] = parseAs(schema.Get("items").NonNull(), item)
	}
	if takesText := schema.Types() == nil || schema.HasType("string"); takesText || !value.Is(jsontree.KindString) {
		return value
	}
	return cmp.Or(jsontree.FromRaw([]byte(value.Text)), value)
}

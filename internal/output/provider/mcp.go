package provider

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/manifest"
)

// This file gives a tool the form in which an MCP server lists it.

// ResultSchema returns the schema of all that one call gives, which for a stream is a list of its items.
func ResultSchema(e *manifest.Entry) *jsontree.Value {
	s := jsontree.FromRaw(e.OutputSchema)
	if s == nil || !e.Stream {
		return s
	}
	return nest(s, "/items", func(s *jsontree.Value) *jsontree.Value {
		return jsontree.Object().SetText("type", "array").Set("items", s)
	})
}

// Listed is the framework of a tool that was read from a running server.
const Listed = "mcp"

// NeedsNesting reports whether MCP has a result with the given schema under the key "result".
func NeedsNesting(s *jsontree.Value) bool { return s != nil && s.Get("type").Str() != "object" }

// nested returns the schema of an object that has a value with schema s under the key "result".
func nested(s *jsontree.Value) *jsontree.Value {
	return nest(s, "/properties/result", func(s *jsontree.Value) *jsontree.Value {
		return jsontree.Object().SetText("type", "object").Set("properties", jsontree.Object().Set("result", s)).
			Set("required", jsontree.Strings("result")).Set("additionalProperties", jsontree.Bool(false))
	})
}

// nest puts a root schema inside another, at the given JSON pointer, and keeps its references whole.
func nest(s *jsontree.Value, pointer string, wrap func(*jsontree.Value) *jsontree.Value) *jsontree.Value {
	if s.IsTrue() {
		s = jsontree.Object()
	}
	s.Walk(func(_ string, at jsontree.Child) {
		if rest, local := strings.CutPrefix(at.Schema.Get("$ref").Str(), "#"); local && (rest == "" || rest[0] == '/') && !strings.HasPrefix(rest, "/$defs/") {
			at.Schema.SetText("$ref", "#"+pointer+rest)
		}
	})
	defs, dialect := s.Delete("$defs"), s.Delete("$schema")
	return wrap(s).Set("$defs", defs).Set("$schema", dialect)
}

// MCP returns the tool as an item of tools/list. A result that is not an object
// goes under the key "result", which clients of the older revision need,
// unless a framework's own server lists it otherwise.
func (t *Tool) MCP() *jsontree.Value {
	output := t.Output.Clone()
	switch {
	case servedByMCP(t.Entry):
	case isMedia(output):
		output = nil // some clients show structured content in place of all else
	case NeedsNesting(output):
		output = nested(output)
	}
	tool := jsontree.Object().SetText("name", t.Name).SetText("title", t.Title).SetText("description", t.Description).
		Set("inputSchema", t.Input).Set("outputSchema", output)
	if t.Annotations != nil {
		tool.Set("annotations", treeOf(t.Annotations))
	}
	if t.DeferLoading {
		tool.Set("defer_loading", jsontree.Bool(true))
	}
	return tool.Set("icons", jsontree.FromRaw(t.Icons)).Set("execution", jsontree.FromRaw(t.Execution)).Set("_meta", jsontree.FromRaw(t.Meta))
}

func servedByMCP(e *manifest.Entry) bool {
	return slices.Contains([]string{"go-sdk", "mcp-go", "mcp-golang", Listed}, e.Source.Framework)
}

// NestsResult reports whether an MCP client gets an entry's result under the key "result".
func NestsResult(e *manifest.Entry) bool {
	result := ResultSchema(e)
	return NeedsNesting(result) && !isMedia(result) && !servedByMCP(e)
}

// isMedia reports whether a schema is that of a registry.Blob, or of a list of them.
func isMedia(s *jsontree.Value) bool {
	s = s.NonNull()
	if s.HasType("array") {
		s = s.Get("items").NonNull()
	}
	properties := s.Get("properties")
	return len(properties.Pairs()) == 2 && properties.Get("mimeType") != nil && properties.Get("data").Get("contentMediaType").Str() == "*/*"
}

// unwrapHeaders takes null out of each property that goes into a header, since MCP allows only a plain type there.
func unwrapHeaders(input *jsontree.Value) {
	input.Walk(func(_ string, at jsontree.Child) {
		s := at.Schema
		if inner := s.NonNull(); inner != s && cmp.Or(s.Get("x-mcp-header"), inner.Get("x-mcp-header")) != nil {
			s.Delete("anyOf")
			for _, m := range s.Members {
				inner.Set(m.Key, m.Value)
			}
			*s = *inner
		}
	})
}

// AsListed returns an entry as its server lists it. Only a marked function's is adapted, by toolvet's own server.
func AsListed(e *manifest.Entry) *jsontree.Value {
	if t := (&Tool{Entry: e, Input: jsontree.FromRaw(e.InputSchema), Output: jsontree.FromRaw(e.OutputSchema)}); servedByMCP(e) {
		return t.MCP()
	}
	return MCP.Adapt(e).MCP()
}

package provider

import (
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/manifest"
)

// This file gives prompts, resources and templates the form in which an MCP server lists them.

// Item returns an entry of a kind that a server lists, as an item of that list.
func Item(kind kinds.Kind, e *manifest.Entry) *jsontree.Value {
	if kind == kinds.Tool {
		return AsListed(e)
	}
	item := jsontree.Object().SetText("uri", e.URI).SetText("uriTemplate", e.URITemplate).Set("name", jsontree.String(e.Name)).
		SetText("title", e.Title).SetText("description", e.Description).SetText("mimeType", e.MIMEType)
	if len(e.Arguments) > 0 {
		item.Set("arguments", treeOf(e.Arguments))
	}
	if e.Size != nil {
		item.Set("size", treeOf(e.Size))
	}
	if e.Annotations != nil {
		item.Set("annotations", treeOf(e.Annotations))
	}
	return item.Set("icons", jsontree.FromRaw(e.Icons)).Set("_meta", jsontree.FromRaw(e.Meta))
}

func treeOf(plain any) *jsontree.Value {
	data, _ := jsontree.Encode(plain, 0) // strings, booleans and finite numbers always encode
	return jsontree.FromRaw(data)
}

// A Content says how the result of a marked resource is served.
type Content uint8

// The forms of content.
const (
	AsJSON  Content = iota
	AsText          // a string
	AsBytes         // a slice of bytes
	AsBlob          // a registry.Blob, which has a media type of its own
)

// ContentOf returns the form for a marked resource, which follows from its output schema.
func ContentOf(e *manifest.Entry) Content {
	switch s := ResultSchema(e).NonNull(); {
	case s.HasType("string") && s.Get("contentEncoding").Str() == "base64":
		return AsBytes
	case s.HasType("string"):
		return AsText
	case isMedia(s) && !s.HasType("array"):
		return AsBlob
	}
	return AsJSON
}

// MIMEType returns the media type of such content, unless its directive says otherwise.
func (c Content) MIMEType() string {
	return map[Content]string{AsJSON: "application/json", AsText: "text/plain", AsBytes: "application/octet-stream"}[c]
}

package diff

import (
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/output/provider"
	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/manifest"
)

// This file compares prompts, resources, templates and instructions.

func (d *differ) listed(before, after *manifest.Entry) {
	isKnown := func(key string) bool {
		was, is := slices.Contains(before.Unresolved, key), slices.Contains(after.Unresolved, key)
		if was != is {
			d.add(Unclassified, key, "is not known from source in one of the documents")
		}
		return !was && !is
	}
	d.annotation("", "instructions", jsontree.String(before.Instructions), jsontree.String(after.Instructions))
	old, current := provider.Item(kinds.Kind(d.kind), before), provider.Item(kinds.Kind(d.kind), after)
	for _, key := range []string{"name", "size", "annotations"} {
		d.annotation("", key, old.Get(key), current.Get(key))
	}
	if isKnown("mime_type") && !strings.EqualFold(before.MIMEType, after.MIMEType) {
		impact := Breaking
		if before.MIMEType == "" {
			impact = Compatible
		}
		d.value(impact, "", "media type", old.Get("mimeType"), current.Get("mimeType"))
	}
	// A marked function has schemas, which say more than its arguments.
	if before.InputSchema != nil && after.InputSchema != nil {
		d.schema("input", before, after, before.InputSchema, after.InputSchema)
		d.schema("output", before, after, before.OutputSchema, after.OutputSchema)
	} else if isKnown("arguments") {
		d.arguments(before.Arguments, after.Arguments)
	}
}

func (d *differ) arguments(before, after []manifest.Argument) {
	indexIn := func(list []manifest.Argument, name string) int {
		return slices.IndexFunc(list, func(a manifest.Argument) bool { return a.Name == name })
	}
	for _, old := range before {
		if indexIn(after, old.Name) < 0 {
			d.add(Breaking, "arguments."+old.Name, "was removed")
		}
	}
	for _, current := range after {
		path, i := "arguments."+current.Name, indexIn(before, current.Name)
		switch {
		case i < 0 && current.Required:
			d.add(Breaking, path, "was added, and is required")
		case i < 0:
			d.add(Compatible, path, "was added")
		case current.Required && !before[i].Required:
			d.add(Breaking, path, "is now required")
		case before[i].Required && !current.Required:
			d.add(Compatible, path, "is now optional")
		}
		if i >= 0 {
			d.annotation(path, "title", jsontree.String(before[i].Title), jsontree.String(current.Title))
			d.annotation(path, "description", jsontree.String(before[i].Description), jsontree.String(current.Description))
		}
	}
}

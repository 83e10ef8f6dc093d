package schema

import (
	"cmp"
	"go/types"
	"slices"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/toolvet/toolvet/internal/schema/problem"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// This file has what mcp-go adds to google's reflector. When a tag starts with enum=, which
// google's refuses, it falls back on a reflector of its own for each type that holds the tag.

// onlyEnums reports whether each piece of a tag that has an = starts with enum=.
func onlyEnums(tag string) bool {
	return !slices.ContainsFunc(strings.Split(tag, ","), func(piece string) bool {
		return strings.Contains(piece, "=") && !strings.HasPrefix(strings.TrimSpace(piece), "enum=")
	})
}

func (g Google) applyEnumTags(f *Field, s *jsonschema.Schema) {
	t, quoted := quotedType(f)
	quoted = quoted && g.JSONFields
	var text []string
	for piece := range strings.SplitSeq(f.Tag.Get("jsonschema"), ",") {
		piece = strings.TrimSpace(piece)
		value, isEnum := strings.CutPrefix(piece, "enum=")
		switch {
		case isEnum && quoted && basicInfo(t)&types.IsString != 0:
			s.Enum = append(s.Enum, jsontree.String(value).String())
		case isEnum:
			s.Enum = append(s.Enum, value)
		case piece != "":
			text = append(text, piece)
		}
	}
	if quoted && s.Enum != nil && isPointer(f.Var.Type()) {
		s.Enum = append(s.Enum, jsontree.Null())
	}
	if own := strings.TrimSpace(f.Tag.Get("jsonschema_description")); own != "" {
		s.Description = own
	} else if text != nil {
		s.Description = strings.Join(text, ", ")
	}
}

// applyFallback reports whether the fallback builds s, and if so gives s its
// rules for pointers, slices, arrays and maps.
func (g Google) applyFallback(w *walker, s *jsonschema.Schema) bool {
	inner := cmp.Or(s.Items, s.AdditionalProperties)
	if !w.fallback[s] && (inner == nil || !g.applyFallback(w, inner)) {
		return false
	}
	switch {
	case !g.JSONFields:
		delete(s.Extras, "type")
		s.Type = "object"
		if s.Items != nil {
			s.Type = "array"
		}
	case s.Items == nil && !w.fallback[s]: // a map
		addNullType(s)
	}
	if !g.ArraySizes {
		s.MinItems, s.MaxItems = nil, nil
	}
	return true
}

// done applies the fallback's rules for the whole type.
func (g Google) done(w *walker, root *jsonschema.Schema) {
	g.applyFallback(w, root)
	for _, f := range w.Fields {
		switch {
		case len(w.fallback) == 0:
		case !onlyEnums(f.Tag.Get("jsonschema")) && !KeywordTag.MatchString(f.Tag.Get("jsonschema")):
			w.reject(place{field: f}, problem.EqualsBesideEnum{})
		case f.embed != nil && !g.JSONFields && (f.embed.tagged || f.embed.skipped() || !f.embed.Var.Exported()):
			w.giveUp()
		}
	}
}

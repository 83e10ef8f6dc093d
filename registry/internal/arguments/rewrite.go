package arguments

import (
	"encoding/json"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/toolvet/toolvet/internal/schema/validate"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// This file turns the schema that a model is shown into the one that is enforced.

// The validator keeps no keywords that it does not know, so these stand in a comment.
const (
	keepsNullMark = "toolvet: null is kept"
	unionMark     = "toolvet: union"
)

// rewrite changes a schema in place, and returns the deprecated values of its enums.
func rewrite(root *jsontree.Value) (retired map[any]bool) {
	retired = make(map[any]bool)
	offered := make(map[string]bool)
	root.Walk(func(_ string, at jsontree.Child) {
		for _, v := range at.Schema.Get("enum").Elems() {
			offered[v.Text] = true
		}
	})
	validate.WithRetired(root).Walk(func(_ string, at jsontree.Child) {
		s := at.Schema
		for _, v := range s.Get(jsontree.RetiredValues).Elems() {
			retired[v.Text], retired[json.Number(v.Text)] = !offered[v.Text], !offered[v.Text]
		}
		if s.Get(jsontree.KeepsNull).IsTrue() || s.Is(jsontree.KindObject) && allowsAnything(s) {
			s.SetText("$comment", keepsNullMark)
		}
		if key := s.UnionKey(); key != "" && s.Get("type") == nil && s.Get("allOf") == nil && s.Get("properties") == nil {
			chooseByTag(s, key)
		}
	})
	return retired
}

// allowsAnything reports whether a schema has no keyword that would refuse null, or stand in for it.
func allowsAnything(s *jsontree.Value) bool {
	for _, key := range []string{"type", "$ref", "anyOf", "oneOf", "allOf", "enum", "const", "not", "if", "default"} {
		if s.Get(key) != nil {
			return false
		}
	}
	return true
}

// chooseByTag makes a union try only the branch that its key names. Otherwise an error would
// speak of every branch, and the work for a recursive union would double with each level.
func chooseByTag(s *jsontree.Value, key string) {
	branches := s.Delete("anyOf")
	if branches == nil {
		branches = s.Delete("oneOf")
	}
	withKey := func(constraint *jsontree.Value) *jsontree.Value {
		return jsontree.Object().SetText("type", "object").Set("required", jsontree.Strings(key)).Set("properties", jsontree.Object().Set(key, constraint))
	}
	tags, choices := jsontree.Array(), jsontree.Array()
	for _, branch := range branches.Items {
		tag := branch.Get("properties").Get(key).Get("const")
		tags.Items = append(tags.Items, tag)
		choices.Items = append(choices.Items, jsontree.Object().Set("if", withKey(jsontree.Object().Set("const", tag))).Set("then", branch))
	}
	for _, m := range withKey(jsontree.Object().Set("enum", tags)).Members {
		s.Set(m.Key, m.Value)
	}
	s.Set("allOf", choices).SetText("$comment", unionMark)
}

func keepsNull(property *jsonschema.Schema) bool { return property.Comment == keepsNullMark }

// variantFor returns the branch of a union that an object's key names. It returns nil if there is none, or the schema is no union.
func variantFor(object map[string]any, s *jsonschema.Schema) *jsonschema.Schema {
	if s.Comment != unionMark {
		return nil
	}
	key := s.Required[0]
	tag, isString := object[key].(string)
	for _, choice := range s.AllOf {
		if isString && *choice.If.Properties[key].Const == tag {
			return choice.Then
		}
	}
	return nil
}

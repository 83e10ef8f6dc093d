package framework

import (
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/jsontree"
)

// An encoder gives the JSON that a frozen value marshals as.
type encoder struct {
	unknown   bool
	defaulted bool
	invalid   error  // a fault in raw JSON
	rivals    string // two fields of a schema that may not both be set
	// sites has, for each object, where the first constant in it is written.
	sites map[*jsontree.Value]eval.Site
}

// Encode returns the JSON of a frozen value, or nil if any of it is unknown.
func Encode(v eval.Value) *jsontree.Value {
	var e encoder
	if tree := e.encode(v); !e.unknown {
		return tree
	}
	return nil
}

func (e *encoder) encode(v eval.Value) *jsontree.Value {
	switch v := v.(type) {
	case nil, eval.Nil:
		return jsontree.Null()
	case *eval.Schema:
		if !v.Unresolved && v.Tree != nil {
			return v.Tree.Clone()
		}
	case *eval.Const:
		if tree := e.constant(v); tree != nil {
			return tree
		}
	case *eval.Compound:
		if tree := e.compound(v); tree != nil {
			e.noteSite(tree, v)
			return tree
		}
	}
	e.unknown = true
	return jsontree.Null()
}

func (e *encoder) noteSite(tree *jsontree.Value, c *eval.Compound) {
	for _, elem := range slices.Concat([]eval.Value{c.Get("Description"), c.Get("description")}, c.Elems) {
		if text, ok := elem.(*eval.Const); ok && text.Site.Func != nil && e.sites != nil {
			e.sites[tree] = text.Site
			return
		}
	}
}

func (e *encoder) constant(c *eval.Const) *jsontree.Value {
	e.defaulted = e.defaulted || c.Defaulted
	switch {
	case c.Form == eval.RawJSON:
		tree, err := jsontree.Parse([]byte(c.Text))
		if err != nil {
			e.invalid = err
		}
		return tree
	case c.Form != eval.Plain:
		return nil
	case c.Kind == eval.KindString:
		return jsontree.String(c.Text)
	}
	return jsontree.FromRaw([]byte(c.Text))
}

func (e *encoder) compound(c *eval.Compound) *jsontree.Value {
	switch {
	case c.Kind == eval.KindList && !c.Shuffled:
		array := jsontree.Array()
		for _, elem := range c.Elems {
			array.Items = append(array.Items, e.encode(elem))
		}
		return array
	case c.Kind == eval.KindMap:
		object := jsontree.Object()
		for i, key := range c.Keys {
			object.Members = append(object.Members, jsontree.Member{Key: key, Value: e.encode(c.Elems[i])})
		}
		return object
	case c.Type == googleSchema, c.Type == invopopModule+".Schema", c.Type == einoForkModule+".Schema":
		return e.schemaStruct(c)
	}
	return nil
}

// renamed gives the keywords that are not just a field's name with a small first letter.
var renamed = map[string]string{
	"ID": "$id", "Schema": "$schema", "Version": "$schema", "Ref": "$ref", "Comment": "$comment", "Comments": "$comment",
	"Defs": "$defs", "Anchor": "$anchor", "DynamicAnchor": "$dynamicAnchor", "DynamicRef": "$dynamicRef", "Vocabulary": "$vocabulary",
	"Types": "type", "TypeEnhanced": "type", "ItemsArray": "items",
	"DependencySchemas": "dependencies", "DependencyStrings": "dependencies",
}

// schemaStruct encodes the Schema type of either library, as its MarshalJSON does.
func (e *encoder) schemaStruct(c *eval.Compound) *jsontree.Value {
	for _, pair := range [][2]string{{"Type", "Types"}, {"Items", "ItemsArray"}, {"Defs", "Definitions"}} {
		if c.Type == googleSchema && isSet(eval.Field(c, pair[0])) && isSet(eval.Field(c, pair[1])) {
			e.rivals = pair[0] + " and " + pair[1]
		}
	}
	object := jsontree.Object()
	for i, field := range c.Keys {
		key := renamed[field]
		switch {
		case field == "Definitions" && c.Type != googleSchema:
			key = "$defs"
		case key == "":
			key = strings.ToLower(field[:1]) + field[1:]
		}
		switch value := e.encode(c.Elems[i]); {
		case field == "Extra" || field == "Extras":
			object.Members = append(object.Members, value.Members...)
		case field == "PropertyOrder", eval.Field(c, field) == nil:
		case !isEmpty(value) || slices.Contains([]string{"Default", "Const", "Properties"}, field) || holdsSchema(c.Elems[i]):
			object.Set(key, value)
		}
	}
	switch {
	case len(object.Members) == 0:
		return jsontree.Bool(true)
	case len(object.Members) == 1 && object.Get("not").IsTrue() && c.Type == googleSchema:
		return jsontree.Bool(false)
	}
	return object
}

// isSet reports whether a field certainly has another value than zero.
func isSet(v eval.Value) bool {
	_, compound := v.(*eval.Compound)
	text, _ := eval.Text(v)
	return compound || text != ""
}

// isEmpty reports whether omitempty would leave a field out. Numbers are behind pointers, and so stay.
func isEmpty(v *jsontree.Value) bool {
	return v.IsFalse() || v.Text == "" && len(v.Items)+len(v.Members) == 0
}

func holdsSchema(v eval.Value) bool {
	switch v := v.(type) {
	case *eval.Schema:
		return true
	case *eval.Compound:
		return v.Kind == eval.KindStruct
	}
	return false
}

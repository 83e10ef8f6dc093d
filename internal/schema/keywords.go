package schema

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/toolvet/toolvet/internal/gosrc/tags"
	"github.com/toolvet/toolvet/internal/schema/lint"
	"github.com/toolvet/toolvet/internal/schema/problem"
	"github.com/toolvet/toolvet/internal/schema/validate"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

var anchor = regexp.MustCompile(`^[A-Za-z_][-A-Za-z0-9._]*$`)

// A target is a property's schema while keywords are applied to it.
type target struct {
	*walker

	outer  *jsonschema.Schema // takes annotations
	inner  *jsonschema.Schema // takes constraints: outer, less null
	parent *jsonschema.Schema
	enum   []any // replaces what the type gave
	at     place
}

// applyKeywords applies the keywords of a tag or param directive to the schema
// of a property. One that does not fit is reported and left out.
func (w *walker) applyKeywords(keywords []tags.Keyword, s, parent *jsonschema.Schema, at place) *jsonschema.Schema {
	if len(keywords) == 0 {
		return s
	}
	t := &target{walker: w, outer: s, inner: nonNull(s), parent: parent, at: at}
	// The type comes first, since other keywords are read by it.
	for _, first := range []bool{true, false} {
		for _, k := range keywords {
			if strings.HasSuffix(k.Key, "type") != first {
				continue
			}
			if objection := t.apply(k); objection != nil {
				objection.Keyword = k
				at.inTag = !slices.Contains(tags.Keywords, k.Key)
				w.report(at, *objection)
			}
		}
	}
	t.checkBounds(t.inner)
	t.checkBounds(t.element())
	if t.enum != nil || t.outer.Default != nil || t.outer.Examples != nil {
		w.values = append(w.values, pendingValue{t})
	}
	return t.outer
}

// element returns the schema of the innermost items, or of the property itself if it is no array.
func (t *target) element() *jsonschema.Schema {
	s := t.inner
	for s.Items != nil {
		s = nonNull(s.Items)
	}
	return s
}

// typeOf returns the JSON type of s, or "" if it has no single one.
func (w *walker) typeOf(s *jsonschema.Schema) string {
	if d := w.defs.byRef[s.Ref]; d != nil {
		return JSONType(d.typ)
	}
	return s.Type
}

// apply applies one keyword, or says why it cannot.
func (t *target) apply(k tags.Keyword) *problem.Keyword {
	if !slices.Contains(tags.Keywords, k.Key) && k.Key != "-" {
		if k.Flag && t.enum != nil {
			return &problem.Keyword{Why: problem.BareEnumValue, JSONType: t.typeOf(t.inner)}
		}
		return &problem.Keyword{Why: problem.UnknownKeyword, JSONType: t.typeOf(t.inner)}
	}
	if want, ok := lint.AppliesTo[k.Key]; ok {
		s := t.element()
		if want == "array" || want == "object" && t.typeOf(t.inner) == want {
			s = t.inner
		}
		if have := t.typeOf(s); have != "" && have != want && (have != "integer" || want != "number") && k.Key != "format" {
			return &problem.Keyword{Why: problem.WrongType, JSONType: have}
		}
		return t.constrain(s, k)
	}
	switch k.Key {
	case "title":
		t.outer.Title = k.Value
	case "default", "example", "enum", "const":
		return t.addValue(k)
	case "readOnly":
		return parseFlag(k, &t.outer.ReadOnly)
	case "writeOnly":
		return parseFlag(k, &t.outer.WriteOnly)
	case "deprecated":
		return parseFlag(k, &t.outer.Deprecated)
	case "required":
		return parseFlag(k, new(bool))
	case "nullable":
		var nullable bool
		objection := parseFlag(k, &nullable)
		if nullable {
			t.outer = orNull(t.outer)
		}
		return objection
	case "anchor":
		if !anchor.MatchString(k.Value) {
			return &problem.Keyword{Why: problem.BadAnchor}
		}
		t.outer.Anchor = k.Value
	case "type", "oneof_type", "anyof_type":
		return t.retype(k)
	case "oneof_required":
		t.parent.OneOf = addToGroup(t.parent.OneOf, k.Value, t.at.field.Name)
	case "anyof_required":
		t.parent.AnyOf = addToGroup(t.parent.AnyOf, k.Value, t.at.field.Name)
	case "oneof_ref", "anyof_ref":
		return t.refer(k)
	}
	return nil
}

// counts returns the fields of s that bound a length, by keyword.
func counts(s *jsonschema.Schema) map[string]**uint64 {
	return map[string]**uint64{
		"minLength": &s.MinLength, "maxLength": &s.MaxLength, "minItems": &s.MinItems, "maxItems": &s.MaxItems,
		"minProperties": &s.MinProperties, "maxProperties": &s.MaxProperties,
	}
}

func (t *target) constrain(s *jsonschema.Schema, k tags.Keyword) *problem.Keyword {
	counts := counts(s)
	numbers := map[string]*json.Number{
		"minimum": &s.Minimum, "maximum": &s.Maximum, "multipleOf": &s.MultipleOf,
		"exclusiveMinimum": &s.ExclusiveMinimum, "exclusiveMaximum": &s.ExclusiveMaximum,
	}
	switch {
	case counts[k.Key] != nil:
		n, err := strconv.ParseUint(k.Value, 10, 64)
		if err != nil {
			return &problem.Keyword{Why: problem.NotACount}
		}
		*counts[k.Key] = &n
	case numbers[k.Key] != nil:
		return setNumber(numbers[k.Key], k)
	case k.Key == "uniqueItems":
		return parseFlag(k, &s.UniqueItems)
	case k.Key == "format":
		s.Format = k.Value
	case k.Key == "pattern":
		if err := t.Dialect.checkPattern(k.Value); err != nil {
			return &problem.Keyword{Why: problem.BadPattern, Err: err}
		}
		s.Pattern = k.Value
	}
	return nil
}

// setNumber sets a bound, unless the one that the Go type gave is tighter.
func setNumber(bound *json.Number, k tags.Keyword) *problem.Keyword {
	value := jsontree.FromRaw([]byte(k.Value))
	n, old := value.Rat(), jsontree.Number(string(*bound)).Rat()
	switch {
	case n == nil:
		return &problem.Keyword{Why: problem.NotANumber}
	case k.Key == "multipleOf" && n.Sign() <= 0:
		return &problem.Keyword{Why: problem.NotPositive}
	case old != nil && (k.Key == "minimum" && n.Cmp(old) < 0 || k.Key == "maximum" && n.Cmp(old) > 0):
		return nil
	}
	*bound = json.Number(value.Text)
	return nil
}

func parseFlag(k tags.Keyword, flag *bool) *problem.Keyword {
	set, err := strconv.ParseBool(k.Value)
	if err != nil && !k.Flag {
		return &problem.Keyword{Why: problem.NotAFlag}
	}
	*flag = set || k.Flag
	return nil
}

// retype replaces the derived type with the one, or those, that the author states.
func (t *target) retype(k tags.Keyword) *problem.Keyword {
	var branches []*jsonschema.Schema
	for name := range strings.SplitSeq(k.Value, ";") {
		if !slices.Contains(jsontree.TypeNames, name) || k.Key == "type" && branches != nil {
			return &problem.Keyword{Why: problem.NotATypeName, Word: name}
		}
		branch := &jsonschema.Schema{Type: name}
		if name == "array" {
			branch.Items = anything()
		}
		branches = append(branches, branch)
	}
	description := t.inner.Description
	switch {
	case k.Key == "oneof_type":
		*t.inner = jsonschema.Schema{OneOf: branches}
	case k.Key == "anyof_type":
		*t.inner = jsonschema.Schema{AnyOf: branches}
	case t.typeOf(t.inner) != k.Value:
		*t.inner = *branches[0]
	}
	t.inner.Description = description
	return nil
}

func (t *target) refer(k tags.Keyword) *problem.Keyword {
	var branches []*jsonschema.Schema
	for ref := range strings.SplitSeq(k.Value, ";") {
		if !t.Dialect.allowsRef(ref) {
			return &problem.Keyword{Why: problem.DanglingRef}
		}
		branches = append(branches, &jsonschema.Schema{Ref: ref})
	}
	s := t.element()
	*s = jsonschema.Schema{Description: s.Description, OneOf: branches}
	if k.Key == "anyof_ref" {
		s.AnyOf, s.OneOf = branches, nil
	}
	return nil
}

// addToGroup adds a property to the branch with the given title.
func addToGroup(groups []*jsonschema.Schema, title, property string) []*jsonschema.Schema {
	for _, group := range groups {
		if group.Title == title {
			group.Required = append(group.Required, property)
			return groups
		}
	}
	return append(groups, &jsonschema.Schema{Title: title, Required: []string{property}})
}

// applyExtras applies a jsonschema_extras tag. A key that JSON Schema defines
// gets its proper type; a repeated one becomes a list.
func (w *walker) applyExtras(extras []tags.Keyword, s *jsonschema.Schema, at place) {
	for _, k := range extras {
		value := jsontree.String(k.Value)
		if k.Value == "true" || k.Value == "false" {
			value = jsontree.Bool(k.Value == "true")
		}
		old, _ := s.Extras[k.Key].(*jsontree.Value)
		switch {
		case slices.Contains(tags.Constraints, k.Key):
			w.applyKeywords([]tags.Keyword{k}, s, nil, at)
			continue
		case k.Flag:
			w.report(at, problem.ExtraWithoutValue{Key: k.Key})
			continue
		case old.Is(jsontree.KindArray):
			value = jsontree.Array(append(old.Items, value)...)
		case old != nil || k.Key == "examples":
			value = jsontree.Array(slices.DeleteFunc([]*jsontree.Value{old, value}, func(v *jsontree.Value) bool { return v == nil })...)
		}
		if err := validate.Embeddable(jsontree.Object().Set(k.Key, value)); err != nil {
			w.report(at, problem.InvalidExtra{Keyword: k})
			continue
		}
		setExtra(s, k.Key, value)
	}
}

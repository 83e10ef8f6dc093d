package schema

import (
	"fmt"
	"go/types"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/toolvet/toolvet/internal/gosrc/tags"
	"github.com/toolvet/toolvet/internal/gosrc/typeref"
	"github.com/toolvet/toolvet/internal/schema/problem"
)

// Invopop describes a use of invopop/jsonschema, or of a fork, with DoNotReference set.
type Invopop struct {
	reflector

	Library   string
	Validates [2]bool

	V014          bool // omitzero makes a field optional, and ,string makes it a string
	RequiredByTag bool // RequiredFromJSONSchemaTags
	Open          bool // AllowAdditionalProperties
	LooseItems    bool // genkit's mapper: the items of a slice of interfaces are not plain true
	StructsOnce   bool // genkit's mapper: a struct met before allows anything

	Overrides *[]Override // what a Mapper gives; a pointer, so that dialects can be compared
}

// Traits implements [Dialect].
func (v Invopop) Traits() Traits {
	return Traits{
		Library: v.Library, Failure: "crashes at start-up", Validates: v.Validates,
		Reads: TagRules{Keywords: true, Literally: true, EnumKeyword: true},
		open:  v.Open, emptyIsTrue: true, urlIsString: true,
	}
}

func (v Invopop) scalar(w *walker, t types.Type, _ *jsonschema.Schema, at place) {
	w.checkDuration(t, at)
	if basicKind(t) == types.Uintptr {
		v.unsupported(w, t, at)
	}
}

// done drops a schema of which any part is unknown, since a hook may have changed any other part.
func (Invopop) done(w *walker, _ *jsonschema.Schema) { w.failed = w.failed || w.Unresolved }

func (v Invopop) special(w *walker, t types.Type, at place) *jsonschema.Schema {
	if method, _ := w.hook(t, "JSONSchemaAlias"); method == nil && overridden(v.Overrides, t) != nil {
		return overridden(v.Overrides, t)
	} else if method == nil && v.LooseItems {
		loose := &jsonschema.Schema{AdditionalProperties: jsonschema.TrueSchema}
		if slice, ok := t.Underlying().(*types.Slice); ok && types.IsInterface(slice.Elem()) {
			return &jsonschema.Schema{Type: "array", Items: loose}
		}
		if v.StructsOnce && isStruct(t) && w.seen.Set(t, true) != nil {
			return loose
		}
		if _, named := types.Unalias(t).(*types.Named); v.StructsOnce && named && !isStruct(t) && w.active.At(t) != nil {
			return w.byKind(t, at) // the struct inside it ends the cycle, or else the depth limit does
		}
	}
	if s := w.hookForm(t, at); s != nil {
		return s
	}
	switch typeref.Name(t) {
	case "time.Time":
		return &jsonschema.Schema{Type: "string", Format: "date-time"}
	case "net/url.URL":
		return &jsonschema.Schema{Type: "string", Format: "uri"}
	case "net.IP":
		return &jsonschema.Schema{Type: "string", Format: "ipv4"}
	case "encoding/json.RawMessage", "encoding/json/jsontext.Value":
		return anything()
	}
	if method, _ := w.hook(t, "EnumDescriptor"); method != nil {
		return &jsonschema.Schema{OneOf: []*jsonschema.Schema{{Type: "string"}, {Type: "integer"}}}
	}
	if slice, ok := t.Underlying().(*types.Slice); ok && types.Identical(slice.Elem(), types.Typ[types.Byte]) {
		return &jsonschema.Schema{Type: "string", ContentEncoding: "base64"}
	}
	return nil
}

func (Invopop) mapping(w *walker, t *types.Map, at place) *jsonschema.Schema {
	s := &jsonschema.Schema{Type: "object"}
	if info := basicInfo(t.Key()); info&types.IsInteger != 0 && info&types.IsUnsigned == 0 {
		s.PatternProperties = map[string]*jsonschema.Schema{"^[0-9]+$": w.walk(t.Elem(), at)}
		s.AdditionalProperties = jsonschema.FalseSchema
	} else if !types.IsInterface(t.Elem()) {
		s.AdditionalProperties = w.walk(t.Elem(), at)
	}
	return s
}

// fields lists every field, depth first. Of two with one name, the last wins.
func (v Invopop) fields(w *walker, t types.Type, at place) []*Field {
	var fields []*Field
	var visit func(types.Type, *Field)
	visit = func(t types.Type, embed *Field) {
		for _, f := range w.structFields(t, embed, at) {
			switch {
			case f.Name == "-", strings.Split(f.Tag.Get("jsonschema"), ",")[0] == "-":
			case f.embedsStruct() && !f.tagged, f.hasOption("inline"):
				if embedsItself(f) {
					v.cycle(w, f.Var.Type(), place{field: f})
					return
				}
				visit(f.Var.Type(), f)
			case f.Var.Exported(), f.Var.Embedded():
				fields = append(fields, f)
			}
		}
	}
	visit(t, nil)
	return fields
}

func embedsItself(f *Field) bool {
	for e := f.embed; e != nil; e = e.embed {
		if e.Var == f.Var {
			return true
		}
	}
	return false
}

func (v Invopop) property(w *walker, f *Field, parent *jsonschema.Schema, at place) *jsonschema.Schema {
	s := w.walk(w.propertyType(f, at), at)
	keywords := tags.Parse(f.Tag.Get("jsonschema")).Keywords
	faults := len(w.Problems)
	w.lintKeywords(keywords, s, at)

	tagged, groups, err := v.reflectTags(f, s)
	if err != nil {
		return w.reject(at, problem.InapplicableTag{})
	}
	for _, group := range groups.OneOf {
		parent.OneOf = addToGroup(parent.OneOf, group.Title, f.Name)
	}
	for _, group := range groups.AnyOf {
		parent.AnyOf = addToGroup(parent.AnyOf, group.Title, f.Name)
	}
	if documented, ok := w.fieldDoc(f, at); ok {
		s.Description = documented
	}
	if len(w.Problems) == faults {
		w.reportDropped(keywords, s, at)
	}
	optional := v.RequiredByTag || f.omitEmpty || f.omitZero && v.V014
	f.Required = !optional || slices.Contains(strings.Split(f.Tag.Get("jsonschema"), ","), "required")
	f.Description = s.Description
	w.compareProperty(f, tagged, at)
	return tagged
}

// placeholder stands for a field's type in [Invopop.reflectTags].
type placeholder struct{}

// reflectTags has the real reflector apply a field's tags to s, so that every
// quirk of it is kept. It returns the property, and the object that held it.
func (v Invopop) reflectTags(f *Field, s *jsonschema.Schema) (property, parent *jsonschema.Schema, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	tag := `json:"p"`
	if f.quoted && v.V014 {
		tag = `json:"p,string"`
	}
	for _, key := range []string{"jsonschema", "jsonschema_description", "jsonschema_extras"} {
		tag += " " + key + ":" + strconv.Quote(f.Tag.Get(key))
	}
	reflector := jsonschema.Reflector{Anonymous: true, DoNotReference: true, Mapper: func(t reflect.Type) *jsonschema.Schema {
		if t == reflect.TypeFor[placeholder]() {
			return s
		}
		return nil
	}}
	parent = reflector.ReflectFromType(reflect.StructOf([]reflect.StructField{
		{Name: "P", Type: reflect.TypeFor[placeholder](), Tag: reflect.StructTag(tag)},
	}))
	return parent.Properties.Value("p"), parent, nil
}

// lintKeywords reports the keywords that could not work under any reflector, by trying them on a copy of s.
func (w *walker) lintKeywords(keywords []tags.Keyword, s *jsonschema.Schema, at place) {
	if len(keywords) == 0 || at.field.quoted {
		return
	}
	var clone func(*jsonschema.Schema) *jsonschema.Schema
	clone = func(s *jsonschema.Schema) *jsonschema.Schema {
		c := &jsonschema.Schema{Type: s.Type}
		if s.Items != nil {
			c.Items = clone(s.Items)
		}
		return c
	}
	w.applyKeywords(keywords, clone(s), anything(), at)
}

// reportDropped reports the sound keywords that the reflector has left out of s.
func (w *walker) reportDropped(keywords []tags.Keyword, s *jsonschema.Schema, at place) {
	if len(keywords) == 0 {
		return
	}
	spaced := tags.Parse(at.field.Tag.Get("jsonschema")).Spaced
	tree := w.encodeRoot(s)
	for _, k := range keywords {
		key := k.Key
		if key == "example" {
			key = "examples"
		}
		if slices.Contains(tags.Constraints, k.Key) && k.Value != "false" && (k.Value != "" || k.Flag) && !slices.Contains(spaced, k.Key) &&
			tree.Get(key) == nil && tree.Get("items").Get(key) == nil {
			w.report(at, problem.DroppedKeyword{Keyword: k})
		}
	}
}

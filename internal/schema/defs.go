package schema

import (
	"go/types"
	"regexp"
	"strconv"
	"strings"

	"github.com/invopop/jsonschema"
	"golang.org/x/tools/go/types/typeutil"
)

// inlineLimit is the size, in schemas, above which a repeated type goes to $defs.
// Inlining then multiplies the size of a schema by a constant at most.
const inlineLimit = 40

// A definition is the schema of a type that is walked once, however often it is used.
type definition struct {
	typ       types.Type
	ref       string // stands for it until the schema is encoded
	schema    *jsonschema.Schema
	uses      int
	recursive bool
	size      int // with inlined definitions counted in
}

func (d *definition) inlined() bool { return !d.recursive && (d.uses == 1 || d.size <= inlineLimit) }

type definitions struct {
	byType    [2]typeutil.Map // by whether the type is addressable
	anonymous [2]map[*types.Struct]*definition
	byRef     map[string]*definition
	sensitive map[types.Type]bool
}

func (defs *definitions) lookup(t types.Type, form int) *definition {
	if st, ok := types.Unalias(t).(*types.Struct); ok {
		return defs.anonymous[form][st] // hashing it would take as long as inlining it
	}
	d, _ := defs.byType[form].At(t).(*definition)
	return d
}

func (defs *definitions) add(t types.Type, form int) *definition {
	if defs.byRef == nil {
		defs.byRef = make(map[string]*definition)
		defs.anonymous = [2]map[*types.Struct]*definition{{}, {}}
	}
	d := &definition{typ: t, ref: "\x00" + strconv.Itoa(len(defs.byRef))}
	defs.byRef[d.ref] = d
	if st, ok := types.Unalias(t).(*types.Struct); ok {
		defs.anonymous[form][st] = d
	} else {
		defs.byType[form].Set(t, d)
	}
	return d
}

// define returns the schema of a struct or a named composite type.
func (w *walker) define(t types.Type, at place) *jsonschema.Schema {
	form := 0
	if at.addressable && w.hasTwoForms(t) {
		form = 1
	}
	d := w.defs.lookup(t, form)
	if d != nil {
		d.uses++
		d.recursive = d.recursive || d.schema == nil
		return &jsonschema.Schema{Ref: d.ref}
	}
	d = w.defs.add(t, form)
	d.uses++
	content := at
	content.omitsNil = false
	s := w.byKind(t, content)
	d.schema = s
	if isStruct(t) || d.recursive {
		return &jsonschema.Schema{Ref: d.ref}
	}
	// A slice or map that does not hold itself is walked anew each time, so that tags can reach its items.
	w.defs.byType[form].Delete(t)
	if _, array := t.Underlying().(*types.Array); at.omitsNil && !array && (!isPointer(t) || !canBeNull(t.Underlying().(*types.Pointer).Elem())) {
		return nonNull(s)
	}
	return s
}

// canBeNull reports whether a value of type t may be written as null.
func canBeNull(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Basic, *types.Struct, *types.Array:
		return findMethod(types.NewPointer(t), "MarshalJSON") != nil || findMethod(types.NewPointer(t), "MarshalJSONTo") != nil
	}
	return true
}

// hasTwoForms reports whether t is written differently where it is addressable,
// because it holds by value a type whose marshaler has a pointer receiver.
func (w *walker) hasTwoForms(t types.Type) bool {
	if w.Direction == Input {
		return false
	}
	if two, ok := w.defs.sensitive[t]; ok {
		return two
	}
	two := w.method(t, place{addressable: true}) != w.method(t, place{})
	switch u := t.Underlying().(type) {
	case *types.Array:
		two = two || w.hasTwoForms(u.Elem())
	case *types.Struct:
		for field := range u.Fields() {
			two = two || w.hasTwoForms(field.Type())
		}
	}
	if w.defs.sensitive == nil {
		w.defs.sensitive = make(map[types.Type]bool)
	}
	w.defs.sensitive[t] = two
	return two
}

// measure returns the number of schemas that s will be encoded as.
func (defs *definitions) measure(s *jsonschema.Schema) int {
	if s == nil {
		return 0
	}
	if d := defs.byRef[s.Ref]; d != nil {
		if d.size == 0 {
			d.size = 1 // ends a cycle
			d.size = defs.measure(d.schema)
		}
		if d.inlined() {
			return d.size
		}
		return 1
	}
	size := 1 + defs.measure(s.Items)
	if s.AdditionalProperties != jsonschema.FalseSchema {
		size += defs.measure(s.AdditionalProperties)
	}
	for _, branch := range s.AnyOf {
		size += defs.measure(branch)
	}
	for _, property := range s.Properties.FromOldest() {
		size += defs.measure(property)
	}
	return size
}

var unsafeInURL = regexp.MustCompile(`[^A-Za-z0-9_]+`)

// defName returns a URL-safe name for a type that is not among those taken.
func defName(t types.Type, taken func(string) bool) string {
	short, qualified := "Struct", "Struct"
	if _, named := t.(interface{ Obj() *types.TypeName }); named {
		safe := func(q types.Qualifier) string {
			return strings.Trim(unsafeInURL.ReplaceAllString(types.TypeString(t, q), "_"), "_")
		}
		short, qualified = safe(func(*types.Package) string { return "" }), safe((*types.Package).Name)
	}
	if short != "" && !taken(short) {
		return short
	}
	name := qualified
	for n := 2; name == "" || taken(name); n++ {
		name = qualified + "_" + strconv.Itoa(n)
	}
	return name
}

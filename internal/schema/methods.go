package schema

import (
	"go/types"
	"slices"
	"strings"

	"github.com/invopop/jsonschema"

	"go/version"

	"github.com/toolvet/toolvet/internal/gosrc/typeinfo"
	"github.com/toolvet/toolvet/internal/gosrc/typeref"
	"github.com/toolvet/toolvet/internal/schema/problem"
)

// signatures gives the parameter and result types of the methods that matter, in [typeref.String]'s spelling.
var signatures = map[string]string{
	"MarshalJSON":        ";[]byte,error,",
	"MarshalText":        ";[]byte,error,",
	"UnmarshalJSON":      "[]byte,;error,",
	"UnmarshalText":      "[]byte,;error,",
	"MarshalJSONTo":      "*jsontext.Encoder,;error,",
	"UnmarshalJSONFrom":  "*jsontext.Decoder,;error,",
	"AppendText":         "[]byte,;[]byte,error,",
	"Read":               "[]byte,;int,error,",
	"IsZero":             ";bool,",
	"EnumDescriptor":     ";[]byte,[]int,",
	"JSONSchema":         ";*jsonschema.Schema,",
	"JSONSchemaExtend":   "*jsonschema.Schema,;",
	"JSONSchemaAlias":    ";any,",
	"JSONSchemaProperty": "string,;any,",
	"GetFieldDocString":  "string,;string,",
}

// findMethod returns the method of the given name in the method set of t, if it has the usual signature.
func findMethod(t types.Type, name string) *types.Func {
	obj, _, _ := types.LookupFieldOrMethod(t, false, nil, name)
	method, ok := obj.(*types.Func)
	if !ok {
		return nil
	}
	spell := func(tuple *types.Tuple) (text string) {
		for v := range tuple.Variables() {
			switch t := types.Unalias(v.Type()); {
			case types.Identical(t, types.NewSlice(types.Typ[types.Byte])):
				text += "[]byte,"
			case types.Identical(t, types.NewInterfaceType(nil, nil)):
				text += "any,"
			default:
				text += typeref.String(t) + ","
			}
		}
		return text
	}
	if sig := method.Signature(); spell(sig.Params())+";"+spell(sig.Results()) != signatures[name] {
		return nil
	}
	return method
}

// receiver returns the type that declares a method, which may be embedded in the one that has it.
func receiver(method *types.Func) types.Type { return typeref.Deref(method.Signature().Recv().Type()) }

// method returns the method that encoding/json calls for a value of type t, or nil.
func (w *walker) method(t types.Type, at place) *types.Func {
	// json.Number has methods in some releases, to the same effect.
	if isPointer(t) || types.IsInterface(t) || typeref.Name(t) == "encoding/json.Number" {
		return nil
	}
	if at.addressable || w.Direction == Input {
		t = types.NewPointer(t)
	}
	for _, name := range marshalers[w.Direction] {
		if method := findMethod(t, name); method != nil && (name != "AppendText" || w.isGo127()) {
			return method
		}
	}
	return nil
}

// marshalers lists, by [Direction], the methods that encoding/json looks for, in its order.
// A type can have those that take a jsontext value only in a release that calls them.
var marshalers = [...][]string{
	Input:  {"UnmarshalJSONFrom", "UnmarshalJSON", "UnmarshalText"},
	Output: {"MarshalJSONTo", "MarshalJSON", "AppendText", "MarshalText"},
}

func isTextMethod(method *types.Func) bool { return strings.HasSuffix(method.Name(), "Text") }

// isGo127 reports whether the module needs Go 1.27 or later, which settles what encoding/json makes of AppendText and of the newer options.
func (w *walker) isGo127() bool {
	return w.Package != nil && version.Compare(w.Package.GoVersion(), "go1.27") >= 0
}

// dependsOnRelease reports whether a type is written as text by Go 1.27, and by its kind before, while the module allows both.
func (w *walker) dependsOnRelease(t types.Type, at place) bool {
	if w.Direction == Input || isPointer(t) || types.IsInterface(t) || !isNamed(t) || w.method(t, at) != nil {
		return false
	}
	if at.addressable {
		t = types.NewPointer(t)
	}
	return findMethod(t, "AppendText") != nil
}

// ownForm returns the schema of a type that is not treated by its kind: one
// with a directive, a hook method or a marshaler. For any other it returns nil.
func (w *walker) ownForm(t types.Type, at place) *jsonschema.Schema {
	if declared := w.Index.Of(t).Schema; declared != "" {
		return fromJSON(declared)
	}
	if s := w.hookForm(t, at); s != nil {
		return s
	}
	if w.dependsOnRelease(t, at) {
		w.Unresolved = true
		w.Dialect.unreadable(w, at, problem.NewerMethod{Type: t})
		return anything()
	}
	method := w.method(t, at)
	if method == nil {
		return nil
	}
	if w.Direction == Input && !w.canReceive(t, method) {
		w.report(at, problem.PromotedUnmarshaler{Type: t, Method: method.Name()})
		return anything()
	}
	if s := w.methodForm(method); s != nil {
		if isTextMethod(method) && w.Index.Of(receiver(method)).Schema == "" {
			w.textEnum(receiver(method), method, s, at)
		}
		return s
	}
	w.unknownForm(t, method, at)
	return anything()
}

// methodForm returns the schema of what a marshaler writes or reads, or nil if that is not known.
func (w *walker) methodForm(method *types.Func) *jsonschema.Schema {
	from := receiver(method)
	if declared := w.Index.Of(from).Schema; declared != "" {
		return fromJSON(declared)
	}
	if forms, ok := lookupKnown(from); ok {
		return fromJSON(forms[w.Direction])
	}
	if isTextMethod(method) {
		return &jsonschema.Schema{Type: "string"}
	}
	return nil
}

// canReceive reports whether a zero value of t can run its unmarshaler. One that
// is promoted through a pointer or an interface would run on nil, and Go
// releases differ on whether that of an unnamed struct runs at all.
func (w *walker) canReceive(t types.Type, method *types.Func) bool {
	if _, named := types.Unalias(t).(*types.Named); !named {
		return false
	}
	_, path, _ := types.LookupFieldOrMethod(t, true, nil, method.Name())
	for _, i := range path[:len(path)-1] {
		t = t.Underlying().(*types.Struct).Field(i).Type()
		if isPointer(t) || types.IsInterface(t) {
			return false
		}
	}
	return true
}

func (w *walker) unknownForm(t types.Type, method *types.Func, at place) {
	w.Unresolved = true
	w.Dialect.unreadable(w, at, problem.UnreadableMethod{Type: t, Method: method.Name(), Editable: w.Index.Of(t).Editable})
}

// hook returns one of invopop's hook methods, and what is known of its body.
// As in invopop, a hook with a pointer receiver does not count.
func (w *walker) hook(t types.Type, name string) (*types.Func, *typeinfo.Methods) {
	if t == nil || isPointer(t) || types.IsInterface(t) {
		return nil, nil
	}
	// A struct is asked for its hooks at each of its fields, and each search goes through them all.
	method, known := w.hooks[hookKey{t, name}]
	if !known {
		method = findMethod(t, name)
		w.hooks[hookKey{t, name}] = method
	}
	if method == nil {
		return nil, nil
	}
	if read := w.Index.Of(receiver(method)).Methods; read != nil {
		return method, read
	}
	return method, new(typeinfo.Methods)
}

type hookKey struct {
	owner types.Type
	name  string
}

// hookForm returns the schema that a hook method gives a type, or nil.
func (w *walker) hookForm(t types.Type, at place) *jsonschema.Schema {
	if method, read := w.hook(t, "JSONSchemaAlias"); method != nil {
		if alias := w.resolve(read.Alias); alias != nil {
			at.depth++ // two types may name each other
			return w.walk(alias, at)
		}
		w.unknownForm(t, method, at)
		return anything()
	}
	if method, read := w.hook(t, "JSONSchema"); method != nil {
		if read.Schema != "" {
			return fromJSON(read.Schema)
		}
		w.unknownForm(t, method, at)
		return anything()
	}
	if method, _ := w.hook(t, "JSONSchemaExtend"); method != nil {
		w.unknownForm(t, method, at)
	}
	return nil
}

func (w *walker) resolve(ref *typeref.Ref) types.Type {
	if ref == nil {
		return nil
	}
	return ref.Resolve(w.Package, nil)
}

// declaringStruct returns the struct whose hooks apply to a field.
func declaringStruct(f *Field, at place) types.Type {
	if f.embed != nil {
		return typeref.Deref(f.embed.Var.Type())
	}
	return at.owner
}

// propertyType returns the type of a field, or what JSONSchemaProperty puts in its place.
func (w *walker) propertyType(f *Field, at place) types.Type {
	owner := declaringStruct(f, at)
	method, read := w.hook(owner, "JSONSchemaProperty")
	if method == nil {
		return f.Var.Type()
	}
	if read.Properties != nil {
		row := read.Properties.Row(f.Name)
		if row.Type == nil {
			return f.Var.Type()
		}
		if alias := w.resolve(row.Type); alias != nil {
			return alias
		}
	}
	w.unknownForm(owner, method, place{field: f.Parent})
	return f.Var.Type()
}

// fieldDoc returns what GetFieldDocString says of a field, if there is such a method.
func (w *walker) fieldDoc(f *Field, at place) (string, bool) {
	owner := declaringStruct(f, at)
	method, read := w.hook(owner, "GetFieldDocString")
	if method == nil {
		return "", false
	}
	if read.FieldDocs == nil {
		w.unknownForm(owner, method, place{field: f.Parent})
		return "", false
	}
	return read.FieldDocs.Row(f.Var.Name()).Text, true
}

// observedTypes returns the JSON types that the body of a marshaler is seen to handle.
func (w *walker) observedTypes(method *types.Func) []string {
	read := w.Index.Of(receiver(method)).Methods
	if read == nil {
		return nil
	}
	return slices.Clone([...][]string{read.Reads, read.Writes}[w.Direction])
}

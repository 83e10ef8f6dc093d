package handling

import (
	"slices"
	"strconv"

	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/eval/library"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// This file makes the value of each argument, and the map in which a handler looks them up.

// arguments is the state of one call's arguments.
type arguments struct {
	// all is the map of them, and raw their JSON text.
	all *eval.Map
	raw *eval.Unknown
	// marks has those of the whole, and of every declared argument.
	marks eval.Marks
	byKey map[string]*argument
	// own gives the key of each unknown value that is an argument itself.
	own map[*eval.Unknown]string
	// fields has the keys of the arguments that have been decoded into each field.
	fields map[fieldID][]string
	// otherKey stands, in a loop over the map, for any key that is not declared. copies has the maps that such a loop fills.
	otherKey *eval.Unknown
	copies   []*eval.Map
}

type fieldID struct{ owner, name string }

// An argument is one argument of a call, or a member of one.
type argument struct {
	key string
	// value is what a concrete call gives it, or nil.
	value *jsontree.Value
	// isThere is the boolean that says whether the call has it.
	isThere eval.Value
	// held is its value in a map of interfaces, or [eval.Absent].
	held eval.Value
}

// jsonTypes has the Go type that each JSON type is decoded to.
var jsonTypes = map[string]*ir.Type{
	"string": ir.StringType, "number": ir.Float64Type, "integer": ir.Float64Type,
	"boolean": ir.BoolType, "array": ir.ListType, "object": ir.ObjectType,
}

// JSONTypes has each type that JSON is decoded to in an interface.
var JSONTypes = []*ir.Type{ir.StringType, ir.Float64Type, ir.BoolType, ir.ListType, ir.ObjectType}

// wrongType stands, in the general call, for each JSON type that the schema rules out. No assertion holds of it.
var wrongType = &ir.Type{Kind: ir.Struct, Package: "json", Name: "otherType"}

// variableType is the one that mcp-go gives the value of a template's variable.
var variableType = ir.SliceOf(ir.StringType)

// DecodedTypes returns the types that a valid value of an argument has in a map of interfaces.
func (h *Handler) DecodedTypes(key string) (list []*ir.Type) {
	p := h.Input.Properties[key]
	switch {
	case h.Entry.Kind.HasURI() && !h.Entry.Marked():
		return []*ir.Type{variableType}
	case p == nil || len(p.Types) == 0:
		return JSONTypes
	}
	for _, name := range p.Types {
		if t := jsonTypes[name]; t == nil {
			return JSONTypes
		} else if !slices.Contains(list, t) {
			list = append(list, t)
		}
	}
	return list
}

func (r *recorder) makeArguments() {
	a := &r.arguments
	a.byKey, a.own, a.fields = make(map[string]*argument), make(map[*eval.Unknown]string), make(map[fieldID][]string)
	a.marks = r.sources.mark(source{isWhole: true})
	for _, key := range r.Input.Keys {
		a.marks = a.marks.Union(r.sources.mark(source{key: key}))
	}
	a.all = r.newArgumentMap("", ir.AnyType)
	a.raw = r.something()
	a.raw.Marks, a.raw.Note = a.marks, rawArguments{}
	a.otherKey = r.something()
	for _, key := range r.Input.Keys { // a loop would take what is made in it for many values
		r.argument(key)
	}
}

// rawArguments is the note on the JSON text of the arguments.
type rawArguments struct{}

// something returns an unknown part of a request, which is not nil.
func (r *recorder) something() *eval.Unknown {
	u := r.m.Unknown("a part of a request")
	u.NonZero, u.Why.Outcome = true, true
	return u
}

// marksOf returns the marks of an argument's value, which has those of its members too.
func (r *recorder) marksOf(key string) eval.Marks {
	marks := r.sources.mark(source{key: key})
	if p := r.Input.Properties[key]; p != nil {
		for _, name := range p.Members {
			marks = marks.Union(r.marksOf(jsontree.JoinPath(key, name)))
		}
	}
	return marks
}

// argument returns the argument with the given key, which is made when it is first needed.
func (r *recorder) argument(key string) *argument {
	if a := r.arguments.byKey[key]; a != nil {
		return a
	}
	a, p := &argument{key: key}, r.Input.Properties[key]
	r.arguments.byKey[key] = a
	hasDefault := p != nil && p.Default != nil && r.Entry.Defaulting
	mayBeMalformed := r.isGeneral && !r.Input.IsEnforced
	switch {
	case r.isConcrete():
		a.value = r.record.Call.Get(key)
		if a.value == nil && hasDefault {
			a.value = p.Default
		}
		a.isThere = eval.Bool(a.value != nil)
	case hasDefault, slices.Contains(r.exploration.Given, key):
		a.isThere = eval.True
	case slices.Contains(r.exploration.Omitted, key):
		a.isThere = eval.Zero{}
	case p != nil && p.IsRequired && !mayBeMalformed:
		a.isThere = eval.True
	default:
		_, a.isThere = r.m.Either(r.sources.mark(source{key: key}).As(eval.Presence), eval.True, eval.Zero{})
	}
	a.held = r.ifThere(a, func() eval.Value { return r.boxed(a, mayBeMalformed && p != nil) }, eval.Absent())
	return a
}

// ifThere returns the value that is the given one in a call that has an argument, and otherwise in one that lacks it.
func (r *recorder) ifThere(a *argument, value func() eval.Value, otherwise eval.Value) eval.Value {
	if eval.IsZero(a.isThere) {
		return otherwise
	}
	v := value()
	return r.m.Map(a.isThere, func(isThere eval.Value) eval.Value {
		if eval.IsZero(isThere) {
			return otherwise
		}
		return v
	})
}

// boxed returns an argument that is there as a value of type any.
func (r *recorder) boxed(a *argument, mayBeMistyped bool) (held eval.Value) {
	types := r.DecodedTypes(a.key)
	switch {
	case r.isConcrete() && types[0] == variableType:
		return &eval.Interface{Type: variableType, Value: r.m.NewSlice(r.constant(a.value, a.key, ir.StringType))}
	case r.isConcrete():
		return r.constant(a.value, a.key, ir.AnyType)
	case mayBeMistyped && len(types) < len(JSONTypes):
		held = &eval.Interface{Type: wrongType, Value: eval.Zero{}}
	}
	for _, t := range types {
		v := eval.Value(&eval.Interface{Type: t, Value: r.unknownValue(a.key, t)})
		if held != nil {
			v, _ = r.m.Either(r.sources.mark(source{key: a.key}).As(eval.Presence), v, held)
		}
		held = v
	}
	return held
}

// valueOf returns an argument that is there as a value of the given type. It returns nil if a concrete value does not fit.
func (r *recorder) valueOf(a *argument, t *ir.Type) eval.Value {
	if r.isConcrete() {
		return r.constant(a.value, a.key, t)
	}
	if t.Kind == ir.Interface {
		return r.boxed(a, false)
	}
	return r.unknownValue(a.key, t)
}

// unknownValue returns any value of the given type, for an argument.
func (r *recorder) unknownValue(key string, t *ir.Type) eval.Value {
	hasMembers := r.Input.Properties[key] != nil && r.Input.Properties[key].Members != nil
	switch {
	case t.Kind == ir.Pointer:
		return r.m.New(r.unknownValue(key, t.Elem()))
	case hasMembers && t.Kind == ir.Struct && !HasOwnJSON(ir.PointerTo(t)):
		v, _ := r.bind(t, eval.Zero{}, key, jsonDecoding(t))
		return v
	case hasMembers && t == ir.ObjectType:
		return r.newArgumentMap(key, ir.AnyType)
	}
	u := r.something()
	u.Marks = r.marksOf(key)
	u.NonZero, r.arguments.own[u] = slices.Contains(r.exploration.Given, key), key
	return u
}

// constant returns some JSON, which is an argument or a part of one, as a value of the given type. It returns nil if that does not fit.
func (r *recorder) constant(v *jsontree.Value, key string, t *ir.Type) eval.Value {
	marks := r.sources.mark(source{key: key})
	number, err := strconv.ParseFloat(v.Text, 64)
	isNumber := v.Kind == jsontree.KindNumber && err == nil
	switch {
	case v.Kind == jsontree.KindNull:
		return eval.Zero{}
	case t.Kind == ir.Interface:
		dynamic := jsonTypes[v.TypeName()]
		return &eval.Interface{Type: dynamic, Value: r.constant(v, key, dynamic)}
	case t.Kind == ir.Pointer:
		if elem := r.constant(v, key, t.Elem()); elem != nil {
			return r.m.New(elem)
		}
	case HasOwnJSON(ir.PointerTo(t)) || t.IsBytes() || t.Kind == ir.Array:
		u := r.something()
		u.Marks, u.NonZero = marks, false
		return u
	case t.Kind == ir.String && v.Kind == jsontree.KindString:
		return eval.String(v.Text).Marked(marks)
	case t.Kind == ir.Bool && v.Kind == jsontree.KindBool:
		return (&eval.Const{Kind: ir.Bool, Int: eval.AsConst(eval.Bool(v.IsTrue())).Int}).Marked(marks)
	case t.Kind == ir.Float && isNumber:
		return (&eval.Const{Kind: ir.Float, Float: number}).Marked(marks)
	case t.Kind == ir.Int && isNumber:
		if n := eval.AsConst(r.m.Convert(&eval.Const{Kind: ir.Float, Float: number}, ir.Float64Type, t)); n != nil && float64(n.Int) == number {
			return n.Marked(marks)
		}
	case t.Kind == ir.Slice && v.Kind == jsontree.KindArray:
		return r.constantList(v, key, t.Elem())
	case v.Kind == jsontree.KindObject:
		return r.constantObject(v, key, t)
	}
	return nil
}

func (r *recorder) constantList(list *jsontree.Value, key string, elem *ir.Type) eval.Value {
	var values []eval.Value
	for _, item := range list.Items {
		values = append(values, r.constant(item, key, elem))
	}
	if slices.Contains(values, nil) {
		return nil
	}
	return r.m.NewSlice(values...)
}

func (r *recorder) constantObject(object *jsontree.Value, key string, t *ir.Type) eval.Value {
	isDeclared := r.Input.Properties[key] != nil && r.Input.Properties[key].Members != nil
	switch {
	case isDeclared && t.Kind == ir.Struct:
		v, fits := r.bind(t, eval.Zero{}, key, jsonDecoding(t))
		return map[bool]eval.Value{true: v}[fits]
	case isDeclared && t.Kind == ir.Map:
		return r.newArgumentMap(key, t.Elem())
	case t.Kind == ir.Map:
		mp := r.m.NewMap()
		mp.Marks = r.sources.mark(source{key: key})
		for _, member := range object.Members {
			v := r.constant(member.Value, key, t.Elem())
			if v == nil {
				return nil
			}
			r.m.Put(mp, eval.String(member.Key), v)
		}
		return mp
	case t.Kind != ir.Struct:
		return nil
	}
	s := &eval.Struct{Origin: &eval.Origin{Type: t}}
	for _, member := range library.Members(t) {
		if v := object.Get(member.Key); v != nil && len(member.Path) == 1 {
			field := r.constant(v, key, member.Field().Type)
			if field == nil {
				return nil
			}
			s = s.With(member.Field().Name, field)
		}
	}
	return s
}

// ask notes that the handler asks for an argument.
func (r *recorder) ask(key string, at Location) *argument {
	a := r.argument(key)
	if !slices.ContainsFunc(r.record.Reads, func(read Read) bool { return read.Key == key && read.IsAt(at) }) {
		read := Read{r.event(), key, r.isInMiddleware}
		read.Location = at
		r.record.Reads = append(r.record.Reads, read)
	}
	if r.isConcrete() && a.value == nil && r.Input.Properties[key] != nil {
		r.record.repairs = append(r.record.repairs, repair{key, r.Input.Sample(key)})
	}
	return a
}

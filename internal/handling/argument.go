package handling

import (
	"slices"

	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/eval/library"
)

// An argument is one argument of a run, or a member of one, with what the handler does with it.
type argument struct {
	key      string // as in "page" or "page.size"
	presence presence
	cause    *eval.Why           // that of its values, and of all that is computed from them
	held     eval.Value          // as a map of interfaces holds it
	typed    map[eval.Value]bool // what the interfaces in held hold

	reads      []spot
	assertions []assertion
	// named says that some read gives its key or its field, and does not only go through all the arguments.
	named bool
	// overwritten says that its field is assigned to before it is read.
	overwritten bool
	// handedOn says that it has reached code that is not followed, with its type untested.
	handedOn bool
	// computedFrom says that other values have been made of it, which a constant may stand in for without being its default.
	computedFrom bool

	fate
}

type assertion struct {
	spot
	typ     *ir.Type
	checked bool
	// afterLoss says that code out of sight has had the argument by then, and may have validated it.
	afterLoss bool
}

// jsonTypes has the Go type that each JSON type is decoded to.
var jsonTypes = map[string]*ir.Type{
	"string": ir.StringType, "number": ir.Float64Type, "integer": ir.Float64Type,
	"boolean": ir.BoolType, "array": ir.ListType, "object": ir.ObjectType,
}

var everyType = []*ir.Type{ir.StringType, ir.Float64Type, ir.BoolType, ir.ListType, ir.ObjectType}

func containsType(list []*ir.Type, t *ir.Type) bool {
	return slices.ContainsFunc(list, func(other *ir.Type) bool { return other.ID() == t.ID() })
}

// goTypes returns the types that a valid value of a property is decoded to. The property may be nil.
func (p *property) goTypes() (list []*ir.Type) {
	if p == nil || len(p.types) == 0 {
		return everyType
	}
	for _, name := range p.types {
		if t := jsonTypes[name]; t == nil {
			return everyType
		} else if !containsType(list, t) {
			list = append(list, t)
		}
	}
	return list
}

func (r *run) presenceOf(key string) presence {
	p, chosen := r.input.properties[key], r.optional
	switch {
	case key == r.key && key != "":
		chosen = r.given
	case slices.ContainsFunc(r.omitted, func(a *argument) bool { return a.key == key }):
		chosen = absent
	case p == nil:
		chosen = r.undeclared
	case p.required:
		chosen = r.required
	}
	if chosen == absent && p != nil && p.fallback != nil && r.tool.Defaulting {
		return present
	}
	return chosen
}

// argument returns the argument with the given key, which is made when it is first needed.
func (r *run) argument(key string) *argument {
	if a := r.values[key]; a != nil {
		return a
	}
	a := &argument{key: key, presence: r.presenceOf(key), cause: r.something().Why, typed: make(map[eval.Value]bool)}
	r.values[key], r.byCause[a.cause] = a, a
	var held eval.Value
	for _, t := range r.typesFor(a) {
		v := r.valueOf(a, t)
		a.typed[v], held = true, r.m.Join(held, &eval.Interface{Type: t, Value: v})
	}
	a.held = r.ifPresent(a, held, eval.Absent())
	return a
}

// typesFor returns the types that an argument may have in a map of interfaces.
func (r *run) typesFor(a *argument) []*ir.Type {
	p := r.input.properties[a.key]
	switch {
	case r.tool.Kind.HasURI() && !r.tool.Marked():
		return variableTypes
	case a.presence == mistyped:
		return r.subject.general.argument(a.key).wrongTypes(p)
	case a.presence == filled && p == nil:
		return r.subject.general.argument(a.key).likelyTypes()
	}
	return p.goTypes()
}

// ifPresent returns the value that is v in a call that has an argument, and otherwise in one that lacks it.
func (r *run) ifPresent(a *argument, v, otherwise eval.Value) eval.Value {
	switch a.presence {
	case absent:
		return otherwise
	case perhaps:
		either := r.m.Join(v, otherwise)
		if choice, ok := either.(*eval.Choice); ok {
			r.m.MarkCondition(choice, r.marks(label{argument: a, form: given}))
		}
		return either
	}
	return v
}

// likelyTypes returns the first JSON type that an argument was asserted to have, or else all.
func (a *argument) likelyTypes() []*ir.Type {
	for _, asserted := range a.assertions {
		if containsType(everyType, asserted.typ) {
			return []*ir.Type{asserted.typ}
		}
	}
	return everyType
}

// wrongTypes returns a JSON type that neither the schema nor the handler expects of an argument.
func (a *argument) wrongTypes(p *property) []*ir.Type {
	for _, t := range slices.Backward(everyType) {
		isAsserted := slices.ContainsFunc(a.assertions, func(asserted assertion) bool { return asserted.typ.ID() == t.ID() })
		isDeclared := len(p.types) > 0 && containsType(p.goTypes(), t)
		if !isAsserted && !isDeclared {
			return []*ir.Type{t}
		}
	}
	return p.goTypes()[:1]
}

// valueOf returns a value of the given type for an argument that is there.
func (r *run) valueOf(a *argument, t *ir.Type) eval.Value {
	// A constant stays filled through whatever trims or converts it. But code that chooses among strings would refuse it.
	p := r.input.properties[a.key]
	isFree := p == nil || p.schema.Get("enum") == nil
	switch {
	case t.Kind == ir.Pointer:
		return r.m.New(r.valueOf(a, t.Elem()))
	case t.Kind == ir.Struct && p != nil && p.members != nil && !hasOwnForm(t):
		return r.bind(t, eval.Zero{}, a.key, library.Members(t))
	case a.presence != filled || p == nil && a.key == r.key && !r.isConstant:
	case t.Kind == ir.String && isFree:
		return eval.String("1")
	case t.Kind == ir.Int:
		return eval.Int(1)
	case t.Kind == ir.Float:
		return &eval.Const{Kind: ir.Float, Float: 1}
	}
	u := r.m.Unknown("")
	u.Why, u.Marks = a.cause, r.ownMarks(a, t)
	u.NonZero = a.presence == filled && (t.Kind != ir.Bool || p == nil)
	return u
}

// ask notes that the handler asks for an argument.
func (r *run) ask(key string, at spot) *argument {
	a := r.argument(key)
	if r.speculating {
		return a
	}
	if a.reads == nil {
		r.asked = append(r.asked, key)
	}
	if !slices.ContainsFunc(a.reads, at.is) {
		a.reads = append(a.reads, at)
	}
	return a
}

// argumentsIn returns the arguments that a value of interface type may be.
func (r *run) argumentsIn(v eval.Value) (list []*argument) {
	for _, v := range r.m.Alternatives(v) {
		boxed, ok := v.(*eval.Interface)
		if !ok {
			continue
		}
		for _, inner := range r.m.Alternatives(boxed.Value) {
			u, ok := inner.(*eval.Unknown)
			if !ok {
				continue
			}
			if a := r.byCause[u.Why]; a != nil && a.typed[u] && !slices.Contains(list, a) {
				list = append(list, a)
			}
		}
	}
	return list
}

func (r *run) noteAssertion(t *ir.Type, checked bool, operand eval.Value) {
	at := here(r.m)
	if boxed, ok := r.m.Resolve(operand).(*eval.Interface); ok && boxed.Value == r.arguments && !checked {
		r.unpacking, r.assertsArguments = &at, true
	}
	for _, a := range r.argumentsIn(operand) {
		a.assertions = append(a.assertions, assertion{at, t, checked, r.lost || r.validates || r.isReadWhole(a.key)})
	}
}

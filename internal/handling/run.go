package handling

import (
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/bounds"
	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
)

// A presence says whether a call has an argument.
type presence uint8

const (
	perhaps  presence = iota
	absent            // it is left out
	present           // it has any value of its type
	filled            // it has a value that is not zero
	mistyped          // it has a type that the schema rules out
)

// A scenario is a kind of call.
type scenario struct {
	// general marks the first call, in which anything may happen and all that does is noted.
	general bool

	required, optional, undeclared presence
	// key names one argument that is as given, whatever its kind.
	key   string
	given presence
	// omitted has further arguments that are left out, whatever their kind.
	omitted []*argument
	// noArguments says that the request has none at all, not even an empty object.
	noArguments bool

	// effects says to follow the functions that may act on the world, and barred to end a path where one changes it.
	effects, barred bool
}

// A run is one call of a handler, and the observer of it.
type run struct {
	*subject
	scenario

	// These stand for the arguments in the handler's hands.
	arguments *eval.Map
	raw       *eval.Unknown
	carriers  map[*eval.Origin]bool
	fields    map[fieldID]string // the argument that each field of a bound struct holds
	values    map[string]*argument
	byCause   map[*eval.Why]*argument

	asked []string // the keys of the arguments that were asked for, in order
	// lost says that the arguments have gone where the run could not follow.
	lost bool
	// logging says that the current call only records what it is given, which puts no argument to use.
	logging bool
	// exceeded says that the run was cut short, so that it is not known how the call ends.
	exceeded  bool
	succeeds  bool
	panics    []spot
	unpacking *spot // where the arguments as a whole are asserted without a check, or decoded
	// assertsArguments says that they are asserted somewhere.
	assertsArguments bool
	problems         []entry.HandlerProblem

	errorTexts
	defaults
	effectsSeen
}

type fieldID struct{ owner, name string }

// call calls the handler.
func (s *subject) call(sc scenario) *run {
	r := &run{
		subject: s, scenario: sc, carriers: make(map[*eval.Origin]bool), fields: make(map[fieldID]string),
		values: make(map[string]*argument), byCause: make(map[*eval.Why]*argument),
	}
	passed := s.m.Observe(r, bounds.Handler, func() {
		r.arguments = s.m.NewMap()
		r.arguments.Watcher = r
		r.raw = s.m.Unknown("the arguments of a call")
		r.raw.NonZero, r.raw.Watcher = true, r
		for _, name := range s.input.names { // a loop would take what is made in it for many values
			r.argument(name)
		}
		handler := s.handler
		if s.indirect {
			handler = s.m.CallBlind(handler)
		}
		if results := s.m.Call(handler, r.parameters()...); !s.m.Dead() {
			r.judge(results)
		}
	})
	if r.exceeded = passed != nil; r.exceeded {
		s.giveUp(s.start(), passed.String())
	}
	r.loseIf(r.exceeded)
	return r
}

// cannotSucceed reports whether every call of this kind ends in an error or a panic.
func (r *run) cannotSucceed() bool { return !r.succeeds && !r.exceeded }

func (r *run) panicsAt(at spot) bool { return slices.ContainsFunc(r.panics, at.is) }

// parameters returns what the framework passes to the handler.
func (r *run) parameters() []eval.Value {
	// The first that is neither a context nor a request holds the arguments, unless a marked function takes them one by one.
	oneByOne := r.tool.Marked() && r.tool.Binding.Params != nil
	decodes := !oneByOne
	list := make([]eval.Value, len(r.signature.Params))
	for i, t := range r.signature.Params {
		switch {
		case isRequest(t):
			list[i] = r.request(t)
		case decodes && !strings.HasSuffix(t.Deref().Name, "Context"):
			list[i], decodes = r.decoded(t, eval.Zero{}), false
		default:
			list[i] = r.something()
		}
	}
	r.loseIf(oneByOne || len(r.carriers) == 0 && decodes)
	return list
}

// something returns an unknown value that is not nil.
func (r *run) something() *eval.Unknown {
	u := r.m.Unknown("a part of a request")
	u.NonZero, u.Why.Outcome = true, true
	return u
}

// request returns a request of either MCP library, or a part of one.
func (r *run) request(t *ir.Type) eval.Value {
	if t.Kind == ir.Pointer {
		return r.m.New(r.request(t.Elem()))
	}
	s := r.carrier(t)
	for _, f := range t.Detail().Fields {
		var v eval.Value
		switch isArguments := f.Name == "Arguments"; {
		case f.Name == "Params":
			v = r.request(f.Type)
		case f.Name == "Name":
			v = eval.String(r.tool.Name)
		case f.Name == "RawArguments", isArguments && r.noArguments: // mcp-go's own methods do as well without the raw text
			v = eval.Zero{}
		case isArguments:
			v = r.decoded(f.Type, eval.Zero{})
		default:
			v = r.m.Computed(r.raw)
		}
		s.Names, s.Fields = append(s.Names, f.Name), append(s.Fields, v)
	}
	return s
}

// carrier returns an empty struct that is known to hold the arguments, as are its copies.
func (r *run) carrier(t *ir.Type) *eval.Struct {
	s := &eval.Struct{Origin: &eval.Origin{Type: t}}
	r.carriers[s.Origin] = true
	return s
}

// An argument is one argument of a run, with what the handler does with it.
type argument struct {
	key      string
	presence presence
	cause    *eval.Why           // that of its values, and of all that is computed from them
	held     eval.Value          // as a map holds it
	typed    map[eval.Value]bool // what the interfaces in held hold

	reads      []spot
	assertions []assertion
	// handedOn says that it has reached code that is not followed, with its type untested.
	handedOn bool
	// computedFrom says that other values have been made of it, which a constant may stand in for without being its default.
	computedFrom bool
}

type assertion struct {
	spot

	typ     *ir.Type
	checked bool
	// afterLoss says that code out of sight has had the arguments by then, and may have validated them.
	afterLoss bool
}

// jsonTypes has the Go type that each JSON type is decoded to.
var jsonTypes = map[string]*ir.Type{
	"string": ir.StringType, "number": ir.Float64Type, "integer": ir.Float64Type, "boolean": ir.BoolType, "array": ir.ListType, "object": ir.ObjectType,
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
	types := r.input.properties[key].goTypes()
	switch {
	case a.presence == mistyped:
		types = []*ir.Type{ir.Hidden("json", "other")}
	case a.presence == filled && r.input.properties[key] == nil:
		types = r.subject.general.argument(key).likelyTypes()
	}
	for _, t := range types {
		v := r.valueOf(a, t)
		a.typed[v], a.held = true, r.m.Join(a.held, &eval.Interface{Type: t, Value: v})
	}
	switch a.presence {
	case absent:
		a.held = eval.Absent()
	case perhaps:
		a.held = r.m.Join(a.held, eval.Absent())
	default:
	}
	return a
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

// valueOf returns a value of the given type for an argument that is there.
func (r *run) valueOf(a *argument, t *ir.Type) eval.Value {
	// A constant stays filled through whatever trims or converts it. But code that chooses among strings would refuse it.
	p := r.input.properties[a.key]
	isFree := p == nil || p.schema.Get("enum") == nil
	switch {
	case t.Kind == ir.Pointer:
		return r.m.New(r.valueOf(a, t.Elem()))
	case a.presence == filled && t.Kind == ir.String && isFree:
		return eval.String("1")
	case a.presence == filled && t.Kind == ir.Int:
		return eval.Int(1)
	case a.presence == filled && t.Kind == ir.Float:
		return &eval.Const{Kind: ir.Float, Float: 1}
	}
	u := r.m.Unknown("")
	u.Why, u.NonZero = a.cause, a.presence == filled && (t.Kind != ir.Bool || p == nil)
	return u
}

// ask notes that the handler asks for an argument.
func (r *run) ask(key string, at spot) *argument {
	a := r.argument(key)
	if a.reads == nil {
		r.asked = append(r.asked, key)
	}
	if !slices.ContainsFunc(a.reads, at.is) {
		a.reads = append(a.reads, at)
	}
	return a
}

// LookedUp is told of each key that is looked up in the map of arguments.
func (r *run) LookedUp(m *eval.Machine, key eval.Value) eval.Value {
	c := eval.AsConst(key)
	if c == nil {
		r.lost = true
		return nil
	}
	at := here(m)
	// A key that the handler hands to a helper says more than the helper's line. One from a table says less.
	for stack := at.stack; stack != nil; stack = stack.Caller {
		if stack.Func == c.Site.Func {
			at.site = c.Site
		}
	}
	return r.ask(c.Text, at).held
}

// Lost is told that the map of arguments, or their raw text, is used as a whole.
func (r *run) Lost(*eval.Machine) { r.loseIf(!r.logging) }

func (r *run) loseIf(lost bool) {
	r.lost = r.lost || lost
}

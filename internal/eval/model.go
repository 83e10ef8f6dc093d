package eval

import (
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/jsontree"
)

// A Model describes the libraries that the evaluator does not read but knows.
// Functions and types go by their package path, a dot, and their name; methods
// have the type's name in between.
type Model struct {
	// Builtins stand in for the functions that build and register tools.
	Builtins map[string]Builtin
	// Helpers stand in for functions that have uses other than tools.
	Helpers map[string]Builtin
	// Tracked gives the fields that matter of each struct type that defines a tool, agent or graph.
	Tracked map[string][]string
	// Parts lists the other types that definitions are made of.
	Parts []string
	// Modules lists the modules whose other functions leave their arguments alone.
	Modules []string
	// Wrapped stands in for a function that has a register directive.
	Wrapped func(*Call, *Wrapper) Value
}

// A Builtin stands in for a function.
type Builtin func(*Call) Value

func (model *Model) builtin(id string) Builtin {
	if builtin := model.Builtins[id]; builtin != nil {
		return builtin
	}
	if helper := model.Helpers[id]; helper != nil {
		return helper
	}
	return standard[id]
}

var (
	readers = regexp.MustCompile(`^(fmt|log|log/slog|errors|strings|strconv|reflect|encoding/json|slices|maps|github.com/sirupsen/logrus|go.uber.org/zap)\.`)
	writers = regexp.MustCompile(`\.(\w*[sS]can\w*|Unmarshal\w*|Decode|As|Sort\w*|Reverse|Delete\w*|Insert|Replace|Compact\w*|Copy|Set|Store|ValueOf|Write\w*|Fprint\w*|Reset|NewEncoder)$`)
)

// readsOnly reports whether a function that is not followed is known to leave its arguments alone.
func (model *Model) readsOnly(id string) bool {
	inModule := slices.ContainsFunc(model.Modules, func(module string) bool { return strings.HasPrefix(id, module) })
	return (inModule || readers.MatchString(id)) && !writers.MatchString(id)
}

// A Call is a call of a [Builtin].
type Call struct {
	// Args has any receiver first. Variadic arguments are one slice.
	Args []Value

	m     *machine
	types []typeValue
}

// Arg returns an argument, or an unknown value if this release of the function has none there.
func (c *Call) Arg(i int) Value {
	if i < 0 || i >= len(c.Args) {
		return c.m.unknown()
	}
	return c.Args[i]
}

// Unknown returns an unknown value that comes of the given ones.
func (c *Call) Unknown(from ...Value) Value { return c.m.unknown(from...) }

// Elems returns the elements of a slice, and whether they are known, in a known order.
func (c *Call) Elems(slice Value) ([]Value, bool) {
	list, ok := c.m.content(slice, KindList).(*Compound)
	if !ok {
		return nil, false
	}
	return list.Elems, !list.Shuffled
}

// Possible returns every element that a slice may have. An unknown one stands for those that are not known.
func (c *Call) Possible(slice Value) []Value {
	if elems := candidates(slice, nil); elems != nil {
		return elems
	}
	return []Value{c.m.unknown(slice)}
}

// New returns a pointer to v. A slice or a map is a pointer to its content.
func (c *Call) New(v Value) Value { return c.m.alloc(v) }

// Address returns a pointer to a field or element of what p points to.
func (c *Call) Address(p Value, path ...string) Value {
	for _, key := range path {
		p = c.m.extend(p, String(key))
	}
	return p
}

// Element returns a pointer to an element of a map.
func (c *Call) Element(container, key Value) Value { return c.m.extend(container, key) }

// Load returns what p points to, or nil if that is an absent field.
func (c *Call) Load(p Value) Value { return c.m.load(p) }

// Same reports whether two values are certainly one pointer.
func Same(a, b Value) bool {
	p, _ := a.(*pointer)
	q, _ := b.(*pointer)
	return p != nil && q != nil && p.cell == q.cell && slices.Equal(p.path, q.path)
}

// Store assigns to what p points to.
func (c *Call) Store(p, v Value) { c.m.store(p, v) }

// Append returns a new slice with the elements added.
func (c *Call) Append(slice Value, elems ...Value) Value {
	if slice == nil {
		slice = Nil{}
	}
	return c.m.appended(slice, c.m.alloc(List(elems...)))
}

// Freeze returns a deep copy of v in which each pointer, slice and map is replaced by its content.
func (c *Call) Freeze(v Value) Value { return c.m.freeze(v) }

// ApplyAll calls each function in a slice of options on the target.
func (c *Call) ApplyAll(options, target Value) {
	elems := c.Possible(options)
	for _, option := range elems {
		apply := func() bool { c.m.apply(option, []Value{target}); return true }
		if slices.Contains(certainties(options, elems), option) {
			apply()
		} else {
			c.m.maybe(options, apply)
		}
	}
}

// Caller returns the name of the function that makes the call.
func (c *Call) Caller() Value {
	return &Const{Kind: KindString, Text: c.m.frame.fn.Name, Site: c.m.site}
}

// Track starts to follow a struct of a tracked type. If it is never registered, it still has an event.
func (c *Call) Track(s *Compound) *Compound { return c.m.track(s) }

// Register records that a value of a tracked type is served. The server and the handler may be nil.
func (c *Call) Register(typeName string, v, server, handler Value) {
	c.Either(v, func(v Value) {
		c.m.emit(v, occasion{registered: true, typeName: typeName, server: server, handler: handler})
	})
}

// Either calls f with v, or with each of the values that v is known to be one of.
func (c *Call) Either(v Value, f func(Value)) {
	u, ok := v.(*Unknown)
	if !ok || u.either == nil {
		f(v)
		return
	}
	for _, alternative := range u.either {
		c.m.maybe(Nil{}, func() bool { f(alternative); return true })
	}
}

// Derive returns the schema that derive makes of the i'th type argument. The key tells it from other schemas of that type.
func (c *Call) Derive(i int, key string, derive func(types.Type) *Schema) *Schema {
	if i < 0 || i >= len(c.types) {
		return &Schema{Unresolved: true}
	}
	t := c.types[i]
	own := t.arg != nil && t.arg.Ref.WrittenIn(c.m.program.pass.Pkg)
	found := -1
	if t.arg != nil {
		found = slices.IndexFunc(t.arg.Derived, func(d Derived) bool { return d.Key == key })
	}
	switch {
	case found >= 0 && !own:
		return &Schema{Tree: jsontree.FromRaw(t.arg.Derived[found].JSON), Unresolved: t.arg.Derived[found].Unresolved}
	case t.typ == nil:
		return &Schema{Unresolved: true, Param: t.param}
	}
	s := c.m.program.derive(t.typ, key, derive)
	if own && found < 0 && !t.arg.Ref.Generic() {
		t.arg.Derived = append(t.arg.Derived, Derived{key, s.Tree.Raw(), s.Unresolved})
	}
	return s
}

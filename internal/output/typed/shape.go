// Package typed writes a document as code: a Go package for the official MCP SDK, or TypeScript's types.
//
// Each schema first becomes a graph of shapes, which knows neither language. Shapes that are alike and want the same name
// are then merged, and each language declares what is left.
package typed

import (
	"cmp"
	"maps"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/schema/validate"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

type kind uint8

const (
	anything kind = iota
	nothing
	scalar   // of one of JSON Schema's simple types
	literals // one of some values
	list
	tuple
	object
	union
	intersection
)

// A shape is what a schema says of a value's type. It leaves out bounds and patterns, which no type can hold.
type shape struct {
	kind kind
	// name is the one that it would like. Only a root, an object or an enum is declared under it.
	name, doc string
	// role tells it from another shape that has taken its name.
	role string

	scalar string            // for a scalar, and for literals that are all of one type; "unsigned" is an integer too large for int64
	values []*jsontree.Value // of literals
	parts  []*shape          // of a union, an intersection or a tuple
	fields []field
	// rest is that of a list's items, of those after a tuple's parts, or of an object's other properties, which may be nothing.
	rest *shape
	// expectsRest says that an object is meant to have other properties, and does not merely tolerate them.
	expectsRest bool
}

type field struct {
	key, doc string
	shape    *shape
	required bool
	// zeroIsDistinct says that the zero of its type is a valid value, and means something other than absence.
	zeroIsDistinct bool
	keepsNull      bool
	deprecated     bool
}

func (s *shape) isNull() bool { return s.kind == scalar && s.scalar == "null" }

// withoutNull returns T and true for a union of T and null, and else the shape itself.
func (s *shape) withoutNull() (*shape, bool) {
	if i := slices.IndexFunc(s.parts, (*shape).isNull); s.kind == union && len(s.parts) == 2 && i >= 0 {
		return s.parts[1-i], true
	}
	return s, false
}

func (s *shape) children() []*shape {
	children := slices.Clone(s.parts)
	for _, f := range s.fields {
		children = append(children, f.shape)
	}
	if s.rest != nil {
		children = append(children, s.rest)
	}
	return children
}

// A reader makes the shapes of one root schema.
type reader struct {
	root *jsontree.Value
	role string
	// goName returns the name of the Go type at a path, such as "filter.tags[]", or "".
	goName func(path string) string
	done   map[*jsontree.Value]*shape
	// open has the references that are being followed, since the last object. To meet one again is a cycle that no type can have.
	open []*jsontree.Value
}

func shapeOf(root *jsontree.Value, name, role string, goName func(path string) string) *shape {
	r := &reader{root: root, role: role, goName: goName, done: make(map[*jsontree.Value]*shape)}
	return r.read(root, name, "")
}

func (r *reader) read(s *jsontree.Value, name, path string) *shape {
	if known := r.done[s]; known != nil {
		return known
	}
	if s.IsFalse() {
		return &shape{kind: nothing}
	}
	if !s.Is(jsontree.KindObject) || slices.Contains(r.open, s) {
		return &shape{kind: anything}
	}
	r.open = append(r.open, s)
	defer func() { r.open = r.open[:len(r.open)-1] }()

	name = cmp.Or(r.goName(path), name)
	var parts []*shape
	if ref := s.Get("$ref").Str(); ref != "" {
		parts = append(parts, r.read(r.root.Resolve(ref), cmp.Or(exported(definitionName(ref)), name), path))
	}
	parts = append(parts, r.own(s, name, path))
	for _, branch := range s.Get("allOf").Elems() {
		parts = append(parts, r.read(branch, name, path))
	}
	parts = append(parts, r.choice(s, "anyOf", name, path), r.choice(s, "oneOf", name, path))
	r.done[s] = combine(intersection, name, slices.DeleteFunc(parts, func(p *shape) bool { return p.kind == anything }))
	return r.done[s]
}

func definitionName(ref string) string {
	if strings.HasPrefix(ref, "#/$defs/") || strings.HasPrefix(ref, "#/definitions/") {
		return ref[strings.LastIndexByte(ref, '/')+1:]
	}
	return ""
}

func combine(k kind, name string, parts []*shape) *shape {
	switch {
	case len(parts) == 0, slices.ContainsFunc(parts, func(p *shape) bool { return p.kind == anything }):
		return &shape{kind: anything}
	case len(parts) == 1:
		return parts[0]
	}
	return &shape{kind: k, name: name, parts: parts}
}

// choice reads the branches of anyOf or oneOf. Those of a discriminated union are named after their tags.
func (r *reader) choice(s *jsontree.Value, keyword, name, path string) *shape {
	key := s.UnionKey()
	var parts []*shape
	for _, branch := range s.Get(keyword).Elems() {
		if tag := branch.Get("properties").Get(key).Get("const").Str(); key != "" {
			parts = append(parts, r.read(branch, name+joinWords(tag), path+"|"+tag))
		} else {
			parts = append(parts, r.read(branch, name, path))
		}
	}
	return combine(union, name, parts)
}

// own reads what a schema says with its own type, enum or const.
func (r *reader) own(s *jsontree.Value, name, path string) *shape {
	values := s.Get("enum").Elems()
	if value := s.Get("const"); value != nil {
		values = []*jsontree.Value{value}
	}
	if len(values) > 0 {
		return r.literals(values, name)
	}
	types := s.Types()
	if types == nil && s.Get("properties") != nil {
		types = []string{"object"}
	}
	var parts []*shape
	for _, t := range types {
		switch {
		case t == "object":
			parts = append(parts, r.object(s, name, path))
		case t == "array":
			parts = append(parts, r.array(s, name, path))
		case t == "integer" && exceedsInt64(s):
			parts = append(parts, &shape{kind: scalar, scalar: "unsigned"})
		case slices.Contains(jsontree.TypeNames, t):
			parts = append(parts, &shape{kind: scalar, scalar: t})
		}
	}
	return combine(union, name, parts)
}

func exceedsInt64(s *jsontree.Value) bool {
	least, most := s.Get("minimum").Rat(), s.Get("maximum").Rat()
	return least != nil && least.Sign() >= 0 && most != nil && most.Cmp(new(big.Rat).SetInt64(math.MaxInt64)) > 0
}

func (r *reader) literals(values []*jsontree.Value, name string) *shape {
	s, seen := &shape{kind: literals, name: name, role: r.role}, make(map[string]bool)
	var types []string
	for _, v := range values {
		if !v.Is(jsontree.KindNull) && !seen[v.Identity()] {
			s.values, types = append(s.values, v), append(types, literalType(v))
		}
		seen[v.Identity()] = true
	}
	slices.Sort(types)
	types = slices.Compact(types)
	if len(types) == 1 || slices.Equal(types, []string{"integer", "number"}) {
		s.scalar = types[len(types)-1]
	}
	null := &shape{kind: scalar, scalar: "null"}
	switch {
	case s.values == nil:
		return null
	case seen["null"]:
		return combine(union, name, []*shape{s, null})
	}
	return s
}

func literalType(v *jsontree.Value) string {
	if exact := v.Rat(); exact != nil && exact.IsInt() && exact.Num().IsInt64() {
		return "integer"
	}
	return v.TypeName()
}

func (r *reader) array(s *jsontree.Value, name, path string) *shape {
	prefix, rest := s.Get("prefixItems").Elems(), s.Get("items")
	if rest.Is(jsontree.KindArray) { // the form of draft 7
		prefix, rest = rest.Items, s.Get("additionalItems")
	}
	result := &shape{kind: list, name: name, rest: r.read(rest, name+"Item", path+"[]")}
	for _, item := range prefix {
		result.kind, result.parts = tuple, append(result.parts, r.read(item, name+"Item", path+"[]"))
	}
	return result
}

func (r *reader) object(s *jsontree.Value, name, path string) *shape {
	result := &shape{kind: object, name: name, role: r.role}
	// A property may lead back here, and then means this object, or null if the schema allows that too.
	r.done[s] = result
	if len(s.Types()) > 1 {
		r.done[s] = &shape{kind: anything}
		if len(s.Types()) == 2 && s.HasType("null") {
			r.done[s] = combine(union, name, []*shape{result, {kind: scalar, scalar: "null"}})
		}
	}
	outer := r.open
	r.open = nil
	defer func() { r.open = outer }()

	stem, required := strings.TrimSuffix(name, r.role), s.Required()
	for _, m := range s.Get("properties").Pairs() {
		f := field{
			key: m.Key, doc: cmp.Or(m.Value.Get("description").Str(), m.Value.Get("title").Str()), required: required[m.Key],
			shape:     r.read(m.Value, stem+joinWords(m.Key), jsontree.JoinPath(path, m.Key)),
			keepsNull: m.Value.Get(jsontree.KeepsNull).IsTrue(), deprecated: m.Value.Get("deprecated").IsTrue(),
		}
		f.zeroIsDistinct = zeroIsDistinct(m.Value, f.shape)
		result.fields = append(result.fields, f)
		delete(required, m.Key)
	}
	for _, key := range slices.Sorted(maps.Keys(required)) {
		result.fields = append(result.fields, field{key: key, required: true, shape: &shape{kind: anything}})
	}
	others, patterned := s.Get("additionalProperties"), s.Get("patternProperties") != nil
	result.expectsRest = patterned || others != nil && !others.IsFalse() || others == nil && result.fields == nil && path != ""
	result.rest = r.read(others, stem+"Value", jsontree.JoinPath(path, "*"))
	if patterned {
		result.rest = &shape{kind: anything}
	}
	return result
}

var zeros = map[string]*jsontree.Value{
	"string": jsontree.String(""), "boolean": jsontree.Bool(false),
	"integer": jsontree.Number("0"), "unsigned": jsontree.Number("0"), "number": jsontree.Number("0"),
}

func zeroIsDistinct(schema *jsontree.Value, s *shape) bool {
	zero := zeros[s.scalar]
	if zero == nil {
		return true
	}
	isRefused := s.kind == literals && !jsontree.Array(s.values...).Contains(zero) || s.kind == scalar && validate.Refuser(schema)(zero)
	return !isRefused && !jsontree.Equal(schema.Get("default"), zero)
}

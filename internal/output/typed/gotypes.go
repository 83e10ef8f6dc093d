package typed

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// This file declares shapes as Go types.

const rawJSON = "json.RawMessage"

var goScalars = map[string]string{"string": "string", "boolean": "bool", "integer": "int64", "unsigned": "uint64", "number": "float64"}

type goFile struct {
	printer
	*declarations
}

// whyRaw says why Go has no type for a shape, or returns "".
func whyRaw(s *shape) string {
	s, _ = s.withoutNull()
	switch {
	case s.kind == anything:
		return "it may be any value"
	case s.kind == tuple:
		return "its items differ in type"
	case s.kind == intersection:
		return "it must fit several schemas"
	case s.kind == union, s.kind == literals && goScalars[s.scalar] == "":
		return "it has several forms"
	case s.kind == nothing, s.isNull():
		return "it has no value but null"
	case s.kind == object && s.fields != nil && s.expectsRest:
		return "it has both named properties and others"
	case slices.ContainsFunc(s.fields, func(f field) bool { return !fitsTag(f.key) }):
		return "no struct tag can hold the name of one of its properties"
	}
	return ""
}

// fitsTag reports whether every release of encoding/json takes a name as it stands.
func fitsTag(key string) bool {
	return key != "" && key != "-" && !strings.ContainsFunc(key, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~", r)
	})
}

func isStruct(s *shape) bool { return s.kind == object && !s.expectsRest && whyRaw(s) == "" }

func isEnum(s *shape) bool {
	return s.kind == literals && len(s.values) > 1 && (s.scalar == "string" || s.scalar == "integer")
}

// hasNil reports whether a shape's Go type has a nil, and so needs no pointer for null or absence.
func hasNil(s *shape) bool {
	return whyRaw(s) != "" || s.kind == list || s.kind == object && s.expectsRest
}

func (g *goFile) typeOf(s *shape) string {
	inner, isNullable := s.withoutNull()
	switch {
	case whyRaw(s) != "":
		return rawJSON
	case isNullable && !hasNil(inner):
		return "*" + strings.TrimPrefix(g.typeOf(inner), "*")
	case isStruct(inner), isEnum(inner), inner.kind == object && reaches(inner.rest, inner, (*shape).children):
		return g.nameOf(inner)
	}
	return g.spell(inner)
}

func (g *goFile) spell(s *shape) string {
	switch s.kind {
	case list:
		return "[]" + g.typeOf(s.rest)
	case object:
		return "map[string]" + g.typeOf(s.rest)
	case union:
		return g.typeOf(s)
	}
	return goScalars[s.scalar]
}

// reaches reports whether some steps lead from one shape to another.
func reaches(from, to *shape, steps func(*shape) []*shape) bool {
	seen := make(map[*shape]bool)
	for queue := []*shape{from}; len(queue) > 0; queue = queue[1:] {
		if !seen[queue[0]] {
			seen[queue[0]], queue = true, append(queue, steps(queue[0])...)
		}
	}
	return seen[to]
}

// heldByValue returns the structs that a struct's required fields would hold without a pointer.
func heldByValue(s *shape) (held []*shape) {
	for _, f := range s.fields {
		if f.required && isStruct(f.shape) {
			held = append(held, f.shape)
		}
	}
	return held
}

// root declares an input or an output with all its parts, and returns its name.
func (g *goFile) root(s *shape, name string) string {
	defer g.drain(g.declare)
	if isStruct(s) {
		return g.nameOf(s)
	}
	name = g.take(name)
	g.line("")
	g.comment(name, name+" "+cmp.Or(s.doc, "is the whole of a tool's input or output.")+rawRemark(s))
	g.line("type %s = %s", name, g.typeOf(s))
	return name
}

func rawRemark(s *shape) string {
	inner, _ := s.withoutNull()
	switch why := whyRaw(s); {
	case why != "":
		return "\nIt stays JSON, since " + why + "."
	case hasNil(inner) && whyRaw(inner.rest) != "":
		return "\nEach element stays JSON, since " + whyRaw(inner.rest) + "."
	}
	return ""
}

func (g *goFile) declare(name string, s *shape) {
	g.line("")
	switch {
	case isEnum(s):
		g.declareEnum(name, s)
	case isStruct(s):
		g.comment(name, name+" "+cmp.Or(s.doc, "is an object in a tool's input or output."))
		g.declareStruct(name, s)
	default:
		g.line("// %s is an object that may hold others like it.\ntype %[1]s %s", name, g.spell(s))
	}
}

func (g *goFile) declareEnum(name string, s *shape) {
	g.line("// %s is one of the constants below.\ntype %[1]s %s\n\n// The values of %[1]s.\nconst (", name, goScalars[s.scalar])
	for _, v := range s.values {
		text, literal := v.Text, strconv.Quote(v.Text)
		if v.Is(jsontree.KindNumber) {
			text, literal = v.Identity(), v.Identity()
		}
		if rest, isNegative := strings.CutPrefix(text, "-"); isNegative {
			text = "minus " + rest
		}
		g.line("%s %s = %s", g.take(name+cmp.Or(joinWords(text), map[bool]string{true: "Empty", false: "Value"}[text == ""])), name, literal)
	}
	g.line(")")
}

func (g *goFile) declareStruct(name string, s *shape) {
	if s.fields == nil {
		g.line("type %s struct{}", name)
		return
	}
	g.line("type %s struct {", name)
	names := newScope()
	for _, f := range s.fields {
		inner, isNullable := f.shape.withoutNull()
		typ, option, remark := rawJSON, "", "\nIt stays JSON, since null differs from its absence."
		if !f.keepsNull {
			typ, remark = g.typeOf(f.shape), rawRemark(f.shape)
		}
		holdsItself := isStruct(inner) && reaches(inner, s, heldByValue)
		if needsPointer := holdsItself || !f.required && f.zeroIsDistinct; needsPointer && !isNullable && !hasNil(inner) && !f.keepsNull {
			typ = "*" + typ
		}
		switch {
		case f.required:
		case hasNil(inner): // omitempty would drop an empty list too
			option = ",omitzero"
		default:
			option = ",omitempty"
		}
		if s.role == "Output" && f.required && !isNullable && hasNil(inner) && whyRaw(inner) == "" {
			remark += "\nIt must not be nil, which would be sent as null and refused."
		}
		if f.deprecated {
			remark += "\n\nDeprecated: the schema says so."
		}
		fieldName := names.take(cmp.Or(exported(f.key), "Field"))
		g.comment(fieldName, strings.TrimSpace(f.doc)+remark)
		g.line("%s %s `json:%q`", fieldName, typ, f.key+option)
	}
	g.line("}")
}

// looksLikeDirective matches the start of a comment that some tool would act on, even after a space.
var looksLikeDirective = regexp.MustCompile(`^(\+build|go:|toolvet:|nolint|lint:|Code generated|/)`)

// comment writes a text as the comment of something with a name.
func (g *goFile) comment(name, text string) {
	for _, line := range commentLines(text) {
		if looksLikeDirective.MatchString(line) {
			line = name + ": " + line
		}
		g.line("%s", strings.TrimSpace("// "+line))
	}
}

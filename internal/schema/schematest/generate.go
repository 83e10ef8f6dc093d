package schematest

import (
	"math/big"
	"math/rand/v2"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// Instance returns a random value that is likely to fit a schema, and that favours its edges.
func Instance(r *rand.Rand, schema *jsontree.Value) *jsontree.Value {
	return generator{r, schema}.value(schema, 0)
}

type generator struct {
	*rand.Rand

	root *jsontree.Value
}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

// Past this depth a value takes the shortest way out, so that recursion ends.
const shallow = 5

func (g generator) value(s *jsontree.Value, depth int) *jsontree.Value {
	branches := slices.Concat(s.Get("anyOf").Elems(), s.Get("oneOf").Elems())
	switch {
	case depth > 40:
		return jsontree.Null()
	case s.Get("$ref") != nil:
		return g.value(g.root.Resolve(s.Get("$ref").Str()), depth+1)
	case s.Get("const") != nil:
		return s.Get("const")
	case len(s.Get("enum").Elems()) > 0:
		return pick(g.Rand, s.Get("enum").Items...)
	case branches != nil && s.Types() == nil && depth > shallow:
		return g.value(branches[len(branches)-1], depth)
	case branches != nil && s.Types() == nil:
		return g.value(pick(g.Rand, branches...), depth)
	case s.Types() == nil:
		return jsontree.FromRaw([]byte(pick(g.Rand, `1`, `2.5`, `"text"`, `true`, `[1,"a"]`, `{"k":{}}`)))
	}
	switch pick(g.Rand, s.Types()...) {
	case "boolean":
		return jsontree.Bool(g.IntN(2) == 0)
	case "integer":
		return g.number(s, "0", "1", "7", "-3", "100")
	case "number":
		return g.number(s, "0", "1.5", "-2e3", "7")
	case "string":
		return jsontree.String(g.text(s))
	case "array":
		array := jsontree.Array()
		for range g.count(s, "Items", depth) {
			array.Items = append(array.Items, g.value(s.Get("items"), depth+1))
		}
		return array
	case "object":
		return g.object(s, depth)
	}
	return jsontree.Null()
}

func (g generator) number(s *jsontree.Value, ordinary ...string) *jsontree.Value {
	low, high := s.Get("minimum").Rat(), s.Get("maximum").Rat()
	choices := slices.DeleteFunc(ordinary, func(text string) bool {
		n, _ := new(big.Rat).SetString(text)
		return low != nil && n.Cmp(low) < 0 || high != nil && n.Cmp(high) > 0
	})
	for _, key := range []string{"minimum", "maximum"} {
		if bound := s.Get(key); bound != nil {
			choices = append(choices, bound.Text)
		}
	}
	return jsontree.Number(pick(g.Rand, choices...))
}

func (g generator) count(s *jsontree.Value, of string, depth int) int {
	low, high := 0, 3
	if bound := s.Get("min" + of); bound != nil {
		low, _ = strconv.Atoi(bound.Text)
		high = low + 2
	}
	if bound := s.Get("max" + of); bound != nil {
		high, _ = strconv.Atoi(bound.Text)
	}
	if depth > shallow || high < low {
		return low
	}
	return low + g.IntN(high-low+1)
}

var formats = map[string]string{
	"date-time": "2031-02-03T04:05:06.000007+02:00", "ipv4": "192.0.2.7", "ipv6": "2001:db8::7",
	"uuid": "123e4567-e89b-12d3-a456-426614174000", "regex": "^a+$",
}

func (g generator) text(s *jsontree.Value) string {
	switch {
	case s.Get("examples") != nil:
		return pick(g.Rand, s.Get("examples").StringItems()...)
	case formats[s.Get("format").Str()] != "":
		return formats[s.Get("format").Str()]
	case s.Get("pattern") != nil:
		var b strings.Builder
		if re, err := syntax.Parse(s.Get("pattern").Str(), syntax.Perl); err == nil {
			g.match(re, &b)
		}
		return b.String()
	}
	return strings.Repeat(pick(g.Rand, "a", "é", "<", `"`), g.count(s, "Length", 0))
}

func (g generator) match(re *syntax.Regexp, b *strings.Builder) {
	times := 1
	switch re.Op { // the others match nothing, or all of their parts
	case syntax.OpLiteral:
		b.WriteString(string(re.Rune))
	case syntax.OpCharClass:
		i := 2 * g.IntN(len(re.Rune)/2)
		low, high := re.Rune[i], min(re.Rune[i+1], re.Rune[i]+200)
		b.WriteRune(pick(g.Rand, low, high, low+g.Int32N(high-low+1)))
	case syntax.OpAlternate:
		g.match(pick(g.Rand, re.Sub...), b)
		return
	case syntax.OpStar:
		times = g.IntN(3)
	case syntax.OpPlus:
		times = 1 + g.IntN(3)
	case syntax.OpQuest:
		times = g.IntN(2)
	case syntax.OpRepeat:
		times = pick(g.Rand, re.Min, max(re.Min, re.Max))
	}
	for range times {
		for _, sub := range re.Sub {
			g.match(sub, b)
		}
	}
}

func (g generator) object(s *jsontree.Value, depth int) *jsontree.Value {
	object := jsontree.Object()
	for _, m := range s.Get("properties").Pairs() {
		if s.Requires(m.Key) || depth <= shallow && g.IntN(3) > 0 {
			object.Set(m.Key, g.value(m.Value, depth+1))
		}
	}
	if values := s.Get("additionalProperties"); values.Is(jsontree.KindObject) {
		keys := jsontree.Object().SetText("type", "string")
		keys.Members = append(keys.Members, s.Get("propertyNames").Pairs()...)
		for range g.count(s, "Properties", depth) {
			object.Set(g.value(keys, depth).Str(), g.value(values, depth+1))
		}
	}
	return object
}

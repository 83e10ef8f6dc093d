package eval

import (
	"fmt"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// standard stands in for functions of the standard library.
var standard = map[string]Builtin{
	"fmt.Sprintf":                 sprintf,
	"strconv.Itoa":                func(c *Call) Value { return c.mapText(func(s ...string) string { return s[0] }) },
	"strconv.Quote":               unary(strconv.Quote),
	"strings.TrimSpace":           unary(strings.TrimSpace),
	"strings.ToLower":             unary(strings.ToLower),
	"strings.ToUpper":             unary(strings.ToUpper),
	"strings.Trim":                binary(strings.Trim),
	"strings.TrimLeft":            binary(strings.TrimLeft),
	"strings.TrimRight":           binary(strings.TrimRight),
	"strings.TrimPrefix":          binary(strings.TrimPrefix),
	"strings.TrimSuffix":          binary(strings.TrimSuffix),
	"strings.ReplaceAll":          replaceAll,
	"strings.Join":                join,
	"fmt.Fprintf":                 func(c *Call) Value { return c.write(c.Arg(0), sprintf(&Call{m: c.m, Args: c.Args[1:]})) },
	"strings.Builder.WriteString": func(c *Call) Value { return c.write(c.Arg(0), c.Arg(1)) },
	"strings.Builder.String":      func(c *Call) Value { return c.built(c.Arg(0)) },
	"slices.Clone":                clone,
	"maps.Clone":                  clone,
	"slices.Concat":               concat,
	"slices.Sort":                 sortStrings,
	"sort.Strings":                sortStrings,
	"maps.Copy":                   copyMap,
}

// mapText applies f to the arguments, if all are constants.
func (c *Call) mapText(f func(...string) string) Value {
	consts, ok := constants(c.Args)
	if !ok {
		return c.m.unknown(c.Args...)
	}
	return c.m.text(f(texts(consts)...), consts...)
}

func constants(values []Value) ([]*Const, bool) {
	consts := make([]*Const, len(values))
	for i, v := range values {
		if consts[i], _ = v.(*Const); consts[i] == nil {
			return nil, false
		}
	}
	return consts, true
}

func texts(consts []*Const) []string {
	list := make([]string, len(consts))
	for i, c := range consts {
		list[i] = c.Text
	}
	return list
}

func unary(f func(string) string) Builtin {
	return func(c *Call) Value { return c.mapText(func(s ...string) string { return f(s[0]) }) }
}

func binary(f func(string, string) string) Builtin {
	return func(c *Call) Value { return c.mapText(func(s ...string) string { return f(s[0], s[1]) }) }
}

func replaceAll(c *Call) Value {
	if s, ok := constants(c.Args); ok && strings.Count(s[0].Text, s[1].Text)*len(s[2].Text) > maxString {
		return c.m.unknown()
	}
	return c.mapText(func(s ...string) string { return strings.ReplaceAll(s[0], s[1], s[2]) })
}

func join(c *Call) Value {
	elems, known := c.Elems(c.Arg(0))
	consts, ok := constants(append([]Value{c.Arg(1)}, elems...))
	size := 0
	for _, part := range consts {
		size += len(part.Text) + len(consts[0].Text)
	}
	if !known || !ok || size > maxString {
		return &Unknown{Param: dependsOnParam(c.Freeze(c.Arg(0)), c.Arg(1)), Site: c.m.site}
	}
	return c.m.text(strings.Join(texts(consts[1:]), consts[0].Text), consts...)
}

// typedVerb matches the verbs that print a Go type or an address, and widths that could be huge.
var typedVerb = regexp.MustCompile(`%[-+ 0-9.\[\]]*([#Tp*]|[0-9]{4})`)

func sprintf(c *Call) Value {
	operands, known := c.Elems(c.Arg(1))
	unknown := &Unknown{Param: dependsOnParam(c.Arg(0), c.Freeze(c.Arg(1))), Site: c.m.site}
	format, ok := c.Arg(0).(*Const)
	if !ok || !known || typedVerb.MatchString(format.Text) {
		return unknown
	}
	consts, ok := constants(operands)
	if !ok {
		return unknown
	}
	args := make([]any, len(consts))
	for i, operand := range consts {
		var err error
		switch args[i] = operand.Text; operand.Kind {
		case KindBool:
			args[i] = operand.Text == "true"
		case KindInt:
			args[i], err = strconv.ParseInt(operand.Text, 10, 64)
		case KindFloat:
			args[i], err = strconv.ParseFloat(operand.Text, 64)
		}
		if err != nil || operand.Form != Plain {
			return unknown
		}
	}
	text := fmt.Sprintf(format.Text, args...)
	if strings.Contains(text, "%!") { // a complaint, which names Go types
		return unknown
	}
	return c.m.text(text, append(consts, format)...)
}

// built returns the text in a strings.Builder.
func (c *Call) built(builder Value) Value {
	if b, ok := c.Load(builder).(*Compound); !ok || b.Type != "strings.Builder" {
		return c.Unknown()
	} else if text := b.Get("text"); text != nil {
		return text
	}
	return String("")
}

func (c *Call) write(builder, text Value) Value {
	if b, ok := c.Load(builder).(*Compound); ok && b.Type == "strings.Builder" {
		c.Store(c.Address(builder, "text"), c.m.binary(c.built(builder), token.ADD, text))
	} else if _, ok := builder.(*pointer); ok || isUnknown(builder) {
		c.m.patch(builder)
	}
	return c.Unknown()
}

func clone(c *Call) Value {
	if _, ok := c.Arg(0).(*pointer); ok {
		return c.New(c.Load(c.Arg(0)))
	}
	return c.Arg(0)
}

func concat(c *Call) Value {
	parts, known := c.Elems(c.Arg(0))
	if !known {
		return c.Unknown(c.Arg(0))
	}
	var all Value = Nil{}
	for _, part := range parts {
		all = c.m.appended(all, part)
	}
	return all
}

func sortStrings(c *Call) Value {
	list, ok := c.m.content(c.Arg(0), KindList).(*Compound)
	if !ok || slices.ContainsFunc(list.Elems, func(v Value) bool { _, known := Text(v); return !known }) {
		c.m.patch(c.Arg(0))
		return Nil{}
	}
	c.Store(c.Arg(0), List(slices.SortedFunc(slices.Values(list.Elems), func(a, b Value) int {
		return strings.Compare(a.(*Const).Text, b.(*Const).Text)
	})...))
	return Nil{}
}

func copyMap(c *Call) Value {
	from, ok := c.m.content(c.Arg(1), KindMap).(*Compound)
	if !ok {
		c.Store(c.Element(c.Arg(0), c.Unknown()), c.Unknown(c.Arg(1)))
		return Nil{}
	}
	for i, key := range from.Keys {
		c.Store(c.Address(c.Arg(0), key), from.Elems[i])
	}
	return Nil{}
}

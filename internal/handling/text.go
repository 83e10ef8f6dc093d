package handling

import (
	"regexp"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
)

// This file follows arguments and errors into text.

type errorTexts struct {
	errors []eval.Value // those that are certainly not nil, and have been passed as any
	// texts has each string that tells of an error, with the place where it was made.
	texts map[eval.Value]spot
}

func (r *run) noteError(t *ir.Type, v eval.Value) {
	if t.Name == "error" && r.isGeneral && !r.m.May(r.m.IsZeroValue(v), true) {
		r.errors = append(r.errors, r.m.Alternatives(v)...)
	}
}

// errorText returns a string that tells of an error, and that is made of the given values.
func (r *run) errorText(parts []eval.Value) eval.Value {
	u := r.something()
	u.Marks = r.relabel(r.m.MarksOf(parts...), label.derived)
	if r.texts == nil {
		r.texts = make(map[eval.Value]spot)
	}
	r.texts[u] = here(r.m)
	return u
}

func (r *run) errorMethod(receiver []eval.Value) eval.Value {
	return &eval.Native{Data: eval.Builtin(func(*eval.Call) eval.Value { return r.errorText(receiver) })}
}

// partialSuccess matches text that reports an error beside something that worked.
var partialSuccess = regexp.MustCompile(`(?i)warn|success|\bbut\b|however|partial|\bnote\b`)

// textFrom returns a string that tells of an error if one of its parts does, and else nil.
func (r *run) textFrom(parts []eval.Value) eval.Value {
	tellsOfError := false
	var words []string
	for _, part := range parts {
		if boxed, ok := part.(*eval.Interface); ok && boxed.Type.Kind == ir.String {
			part = boxed.Value
		}
		if text, known := eval.Text(part); known {
			words = append(words, text)
		}
		if _, several := part.(eval.Tuple); !several {
			_, isText := r.texts[part]
			tellsOfError = tellsOfError || isText || slices.Contains(r.errors, r.m.Alternatives(part)[0])
		}
	}
	// Text that is added to a report that is already under way is a part of that report.
	_, startsKnown := eval.Text(parts[0])
	if _, startsWithError := r.texts[parts[0]]; !tellsOfError || !startsKnown && !startsWithError || slices.ContainsFunc(words, partialSuccess.MatchString) {
		return nil
	}
	return r.errorText(parts)
}

var verb = regexp.MustCompile(`%[-+# 0-9.]*[^-+# 0-9.]`)

// format makes a call of package fmt.
func (r *run) format(c *eval.Call, proceed func() eval.Value) eval.Value {
	name := ir.LastName(c.ID)
	held := r.holdingsOf(c.Args...)
	switch {
	case strings.HasPrefix(name, "Fprint") && isBuilder(c.Resolve(c.Arg(0))):
		text := r.m.Call(&eval.Func{ID: "fmt.S" + name[1:]}, c.Args[1:]...)
		return r.m.Invoke(c.Arg(0), "WriteString", text)
	case strings.HasPrefix(name, "Fprint") && isStandardError(c.Resolve(c.Arg(0))):
		r.noteLogged(c.Args)
		return c.Result()
	case !strings.HasPrefix(name, "Sprint"):
		return r.handOver(c, held)
	}
	operands, exact := c.Items(c.Arg(len(c.Args) - 1)).Exact()
	r.muted = true
	if !exact || held.decoded {
		return r.printWhole(c, held)
	}
	var layout eval.Value = eval.String(strings.Repeat("%v", len(operands)))
	if name == "Sprintf" {
		layout = c.Arg(0)
	}
	if text := r.textFrom(append([]eval.Value{layout}, operands...)); text != nil {
		return text
	}
	r.noteVerbs(layout, operands)
	if slices.ContainsFunc(operands, func(v eval.Value) bool { return r.argumentsIn(v) != nil }) {
		proceed = func() eval.Value { return c.Result() } // to format each of the types that an argument may have would teach nothing
	}
	return r.assemble(r.layOut(layout, operands), proceed)
}

func isBuilder(writer eval.Value) bool {
	boxed, ok := writer.(*eval.Interface)
	return ok && slices.Contains([]string{"*strings.Builder", "*bytes.Buffer"}, boxed.Type.ID())
}

func isStandardError(writer eval.Value) bool {
	boxed, ok := writer.(*eval.Interface)
	if !ok {
		return false
	}
	file, ok := boxed.Value.(*eval.Unknown)
	return ok && strings.Contains(file.Why.What, "os.Stderr")
}

// printWhole returns text that has all the arguments, or all the members of one, in it.
func (r *run) printWhole(c *eval.Call, held holdings) eval.Value {
	if r.isGeneral {
		r.keep(held)
	}
	return r.m.WithMarks(r.relabel(r.m.MarksOf(c.Args...), label.derived), func() eval.Value { return c.Result() })
}

// noteVerbs is told of the operands of a layout.
func (r *run) noteVerbs(layout eval.Value, operands []eval.Value) {
	text, _ := eval.Text(layout)
	verbs := slices.DeleteFunc(verb.FindAllString(text, -1), func(v string) bool { return v == "%%" })
	for i, operand := range operands {
		if len(verbs) != len(operands) || verbs[i] != "%T" {
			r.holdingsOf(operand).noteHandedOn()
		}
		if len(verbs) == len(operands) && verbs[i] == "%v" && r.isGeneral {
			r.noteExponent(text, operand)
		}
	}
}

var (
	identifierName = regexp.MustCompile(`(^|[_.-])(?i:id|ids|number|timestamp)$|[a-z](ID|Id|Number)$`)
	// A number in a sentence is for reading, and is read well enough with an exponent.
	sentence = regexp.MustCompile(`[\pL:] | \pL`)
)

// noteExponent finds a whole number that %v prints as 3.4e+07 from a million up.
func (r *run) noteExponent(layout string, operand eval.Value) {
	for _, a := range r.argumentsIn(operand) {
		p := r.input.properties[a.key]
		if p == nil || len(p.types) != 1 || p.schema.Get("enum") != nil {
			continue
		}
		isIdentifier := identifierName.MatchString(a.key)
		isWhole := p.types[0] == "integer" || p.types[0] == "number" && isIdentifier
		limit := p.schema.Get("maximum").Rat()
		staysSmall := limit != nil && limit.IsInt() && limit.Num().Int64() < 1e6
		if isWhole && !staysSmall && (isIdentifier || !sentence.MatchString(layout)) {
			r.note(entry.ExponentFormat, a.key, a.readBefore(here(r.m)), "", "")
		}
	}
}

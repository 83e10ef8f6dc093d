package handling

import (
	"cmp"
	"go/token"
	"iter"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
)

// This file labels what the general call computes from each argument. The machine carries the labels as marks.

// A form says what a value is of an argument.
type form uint8

const (
	ownText form = iota // its text, or a part of that, with nothing escaped
	spliced             // text that has such a part beside constant text
	number              // its number, or arithmetic on that
	flag                // its boolean
	length              // how long it is
	given               // whether the call has it
	bounded             // whether its number or its length is past a constant
	derived             // anything else that is computed from it
)

type label struct {
	*argument
	form   form
	splice splice // for the form spliced
}

// as returns the label of the same argument in another form.
func (l label) as(f form) label { return label{argument: l.argument, form: f} }

func (l label) derived() label { return l.as(derived) }

type labelling struct {
	labels  []label // by mark; the first is not used
	byLabel map[label]eval.Mark
}

// marks returns the set that holds one label. It is empty unless the run is the general one.
func (r *run) marks(l label) eval.Marks {
	if !r.isGeneral {
		return nil
	}
	if r.labels == nil {
		r.labels, r.byLabel = make([]label, 1), make(map[label]eval.Mark)
	}
	if r.byLabel[l] == 0 {
		r.byLabel[l], r.labels = eval.Mark(len(r.labels)), append(r.labels, l)
	}
	return eval.Marks{r.byLabel[l]}
}

// ownMarks returns the marks of an argument's own value, as one of the given type.
func (r *run) ownMarks(a *argument, t *ir.Type) eval.Marks {
	switch t.Deref().Kind {
	case ir.Bool:
		return r.marks(label{argument: a, form: flag})
	case ir.Int, ir.Float:
		return r.marks(label{argument: a, form: number})
	}
	return r.marks(label{argument: a, form: ownText})
}

// relabel returns the marks that a function makes of the direct ones. Indirect ones stay as they are.
func (r *run) relabel(marks eval.Marks, change func(label) label) (changed eval.Marks) {
	for _, k := range marks {
		if k.IsDirect() {
			changed = changed.Union(r.marks(change(r.labels[k.Label()])))
		} else {
			changed = changed.Union(eval.Marks{k})
		}
	}
	return changed
}

// labelsOn yields the labels of all that some values are made of or depend on.
func (r *run) labelsOn(values ...eval.Value) iter.Seq[label] {
	return func(yield func(label) bool) {
		for _, k := range r.m.MarksOf(values...) {
			if !yield(r.labels[k.Label()]) {
				return
			}
		}
	}
}

// labelsIn returns the labels of one form that some values are made of.
func (r *run) labelsIn(f form, values ...eval.Value) (list []label) {
	for _, k := range r.m.MarksOf(values...) {
		if l := r.labels[k.Label()]; k.IsDirect() && l.form == f {
			list = append(list, l)
		}
	}
	return list
}

// compare makes a comparison, if an argument is among its operands, and else returns nil.
func (r *run) compare(op token.Token, t *ir.Type, x, y eval.Value) eval.Value {
	marks := r.m.MarksOf(x, y)
	if marks == nil {
		return nil
	}
	constant := cmp.Or(eval.AsConst(r.m.Resolve(y)), eval.AsConst(r.m.Resolve(x)))
	isEquality := op == token.EQL || op == token.NEQ
	if isEquality && constant != nil && eval.IsZero(constant) {
		return nil // a test for emptiness leaves the forms as they are
	}
	r.noteCompared([]eval.Value{x, y})
	marks = r.relabel(marks, func(l label) label {
		switch {
		case constant == nil:
		case l.form == length:
			l.inspected = l.inspected || constant.Int > 1
			return l.as(bounded)
		case l.form == number && !isEquality:
			return l.as(bounded)
		}
		return l.derived()
	})
	return r.m.WithMarks(marks, func() eval.Value { return r.m.Binary(op, t, x, y) })
}

// length returns len(v) for a value that is made of an argument, and else nil.
func (r *run) length(t *ir.Type, v eval.Value) eval.Value {
	marks := r.m.MarksOf(v)
	if marks == nil || t.Kind == ir.Array {
		return nil
	}
	if _, uncertain := r.m.Resolve(v).(*eval.Choice); uncertain && t.Kind == ir.Slice {
		return nil
	}
	return r.m.WithMarks(r.relabel(marks, func(l label) label { return l.as(length) }), func() eval.Value { return r.m.Len(v) })
}

// rangeOver notes a loop over a value. If that is an argument's text, it returns one whose letters are not.
func (r *run) rangeOver(t *ir.Type, over eval.Value) eval.Value {
	switch v := r.m.Resolve(over).(type) {
	case *eval.Map, *eval.Slice: // how often the loop runs is known
		return nil
	case *eval.Unknown:
		if t.Kind == ir.String && v.Marks != nil {
			r.use(v)
			return r.m.WithMarks(r.relabel(v.Marks, label.derived), func() eval.Value { return r.m.Computed(v) })
		}
	}
	r.use(over)
	return nil
}

var (
	// keepsText matches the functions whose result has their argument's text, with its slashes and quotes.
	keepsText = newPattern(`^(strings|bytes)\.(Trim\w*|To(Lower|Upper)|Split\w*|Fields|Join|Cut\w*|Clone|NewReader|NewBuffer)$|` +
		`^path(/filepath)?\.(Clean|Abs|Dir|FromSlash|ToSlash)$|^net/url\.(Parse|ParseRequestURI|URL\.(String|Parse|ResolveReference))$|cast\.ToString`)
	parsesNumber = newPattern(`^strconv\.(Atoi|Parse(Int|Uint|Float))$|cast\.To(Int|Float)`)
)

// compute makes a call of a function that has no effects, and labels its result.
func (r *run) compute(c *eval.Call, proceed func() eval.Value) eval.Value {
	if held := r.holdingsOf(c.Args...); r.isGeneral {
		held.functions = nil
		r.keep(held)
	}
	r.muted = true
	r.noteMust(c)
	if c.ID == "net/url.Values.Get" || c.ID == "net/url.Values.Has" {
		r.noteQuery(c.Arg(0), c.Arg(1))
	}
	if result := r.encodeBase64(c); result != nil {
		return result
	}
	if result := r.join(c, proceed); result != nil {
		return result
	}
	marks := r.m.MarksOf(c.Args...)
	switch pkg := packageOf(c.ID); {
	case marks == nil:
	case c.ID == "math.Min" || c.ID == "math.Max":
		r.noteCompared(c.Args)
	case pkg == "math":
	case c.ID == "strings.HasPrefix":
		prefix, isKnown := eval.Text(c.Resolve(c.Arg(1)))
		marks = slices.DeleteFunc(slices.Clone(marks), func(k eval.Mark) bool { return isKnown && r.labels[k.Label()].splice.settles(prefix) })
		marks = r.relabel(marks, label.derived)
	case c.ID == "strings.Repeat":
		r.use(c.Args[1:]...)
		marks = r.relabel(marks, label.derived)
	case parsesNumber.MatchString(c.ID):
		marks = r.relabel(marks, label.derived).Union(r.relabel(marks, func(l label) label { return l.as(number) }))
	case keepsText.MatchString(c.ID):
		marks = r.relabel(marks, func(l label) label {
			if isRooted := l.form == spliced && l.splice.before == "/"; isRooted && strings.HasSuffix(c.ID, ".Clean") {
				return l.derived() // no dots lead out of the root
			}
			return l
		})
	default:
		// A replacement in a whole query escapes nothing that was spliced into it.
		marks = r.relabel(marks, func(l label) label {
			if l.form == spliced && strings.HasPrefix(c.ID, "strings.Replace") {
				return l
			}
			return l.derived()
		})
	}
	return r.m.WithMarks(marks, proceed)
}

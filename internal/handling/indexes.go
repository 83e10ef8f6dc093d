package handling

import (
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
)

// This file finds the arguments that make a handler panic because nothing bounds them.

// noteCompared is told of values that are compared with others, or that are otherwise held within limits.
func (r *run) noteCompared(values []eval.Value) {
	for l := range r.labelsOn(values...) {
		l.compared = true
	}
}

// index notes an index or a slice expression. Its operands are the container, and then the bounds that are not constant.
func (r *run) index(n *ir.Node, t *ir.Type, operands []eval.Value) eval.Value {
	what := "an index"
	if n.Op == ir.OpSlice {
		what = "the bound of a slice"
	}
	r.noteUnbounded(what, operands[1:])
	if marks := r.m.MarksOf(operands[0]); marks != nil && n.Op == ir.OpIndex && t.Kind == ir.String {
		return r.m.WithMarks(r.relabel(marks, label.derived), func() eval.Value { return r.m.Computed(operands...) })
	}
	return nil
}

// noteUnbounded is told of numbers that must lie within some range.
func (r *run) noteUnbounded(what string, numbers []eval.Value) {
	r.use(numbers...)
	for _, l := range r.labelsIn(number, numbers...) {
		if !l.compared && !l.inspected && !r.isLimited(l.key) && !r.inLibrary() {
			r.note(entry.Unbounded, l.key, here(r.m), what, "")
		}
	}
}

// noteMust is told of a library's call, which may be one that panics on text that it cannot parse.
func (r *run) noteMust(c *eval.Call) {
	if !strings.HasPrefix(ir.LastName(c.ID), "Must") {
		return
	}
	for _, l := range slices.Concat(r.labelsIn(ownText, c.Args...), r.labelsIn(spliced, c.Args...)) {
		if !l.inspected && !r.isLimited(l.key) {
			r.note(entry.Unbounded, l.key, here(r.m), eval.ShortName(c.ID), "")
		}
	}
}

// isLimited reports whether the schema may say which values an argument can have.
func (s *subject) isLimited(key string) bool {
	p := s.input.properties[key]
	if p == nil || !s.tool.Known("input_schema") || s.middleware.keys[key] {
		return true
	}
	keywords := []string{"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "enum", "const", "pattern", "format"}
	return slices.ContainsFunc(keywords, func(keyword string) bool { return p.schema.Get(keyword) != nil })
}

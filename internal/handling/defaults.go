package handling

import (
	"slices"
	"strconv"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/jsontree"
)

// This file finds a handler's defaults.
//
// In the general call, a value that is either an argument or a constant shows what may stand in for that argument.
// A limit looks the same. So the default is the constant that the same place has in a call without the argument.

type defaults struct {
	standIns []standIn
	// sent has the zeros that are written out in a request or a result: in the general call, in place of an argument.
	sent []sentZero
}

// A standIn is a constant that was seen at a spot: in the general call, as an alternative to an argument.
type standIn struct {
	key   string
	at    spot
	value *eval.Const
	// alone says that the value is the only result of a call, so that nothing beside it says whether the argument was there.
	alone bool
}

func (r *run) noteDefaults(at spot, values []eval.Value, alone bool) {
	if !r.input.hasDefaults || r.tool.Defaulting || r.inLibrary() {
		return
	}
	for _, v := range values {
		switch v := r.m.Resolve(v).(type) {
		case eval.Tuple:
			r.noteDefaults(at, v[:1], false)
		case *eval.Interface:
			r.noteDefaults(at, []eval.Value{v.Value}, alone)
		case *eval.Slice: // variadic arguments
			if items, exact := r.m.Items(v).Exact(); exact && !slices.ContainsFunc(items, isSlice) {
				r.noteDefaults(at, items, false)
			}
		case *eval.Const, eval.Zero:
			if !r.isGeneral {
				r.standIns = append(r.standIns, standIn{at: at, value: eval.AsConst(v)})
			}
		case *eval.Choice:
			r.noteChoice(at, r.m.Alternatives(v), alone)
		}
	}
}

// noteComputed is told of values that a number or a text is made from.
func (r *run) noteComputed(values []eval.Value) {
	if !r.input.hasDefaults || !r.isGeneral {
		return
	}
	var visit func(eval.Value)
	visit = func(v eval.Value) {
		for _, v := range r.m.Alternatives(v) {
			switch v := v.(type) {
			case *eval.Unknown:
				if a := r.byCause[v.Why]; a != nil {
					a.computedFrom = true
				}
			case *eval.Interface:
				visit(v.Value)
			}
		}
	}
	for _, v := range values {
		visit(v)
		if isSlice(v) { // variadic arguments
			for _, item := range r.m.Items(Unboxed(r.m, v)).List {
				visit(item.Value)
			}
		}
	}
}

func isSlice(v eval.Value) bool {
	if boxed, ok := v.(*eval.Interface); ok {
		v = boxed.Value
	}
	_, ok := v.(*eval.Slice)
	return ok
}

func (r *run) noteChoice(at spot, alternatives []eval.Value, alone bool) {
	for _, v := range alternatives {
		u, ok := v.(*eval.Unknown)
		if !ok || r.byCause[u.Why] == nil || r.byCause[u.Why].computedFrom {
			continue
		}
		for _, other := range alternatives {
			if c := eval.AsConst(other); c != nil {
				r.standIns = append(r.standIns, standIn{r.byCause[u.Why].key, at, c, alone})
			}
		}
	}
}

// checkDefaults compares the schema's defaults with what a call with no optional arguments has in their place.
func (s *subject) checkDefaults(least *run) {
	for _, name := range s.input.names {
		p := s.input.properties[name]
		if p.required || p.promised == nil {
			continue
		}
		var other *standIn
		for _, candidate := range s.general.standIns {
			seen := func(there standIn) bool { return there.at.is(candidate.at) && eval.Same(there.value, candidate.value) }
			if candidate.key != name || !slices.ContainsFunc(least.standIns, seen) {
				continue
			}
			value := asJSON(candidate.value, p.promised.Kind)
			if value == nil || jsontree.Equal(value, p.promised) {
				other = nil
				break
			}
			// A zero is most often handed on, for a service to apply its own default. False cannot be told from a choice.
			isChoice := candidate.alone && value.IsFalse()
			standsForAbsence := eval.IsZero(candidate.value) && !isChoice || candidate.value.Int < 0 || candidate.value.Float < 0
			if other == nil && !standsForAbsence {
				other = &candidate
			}
		}
		if other != nil {
			problem := s.problem(entry.OtherDefault, name, s.general.values[name].reads[0])
			problem.Have, problem.Want = string(asJSON(other.value, p.promised.Kind).Raw()), string(p.promised.Raw())
			s.report(problem)
		}
	}
}

// asJSON returns a constant as JSON of the given kind, or nil if it is of another.
func asJSON(c *eval.Const, kind jsontree.Kind) *jsontree.Value {
	is := func(want ir.Kind) bool { return c.Kind == want || eval.IsZero(c) }
	switch {
	case kind == jsontree.KindBool && is(ir.Bool):
		return jsontree.Bool(c.Int != 0)
	case kind == jsontree.KindString && is(ir.String):
		return jsontree.String(c.Text)
	case kind == jsontree.KindNumber && is(ir.Int):
		return jsontree.Number(strconv.FormatInt(c.Int, 10))
	case kind == jsontree.KindNumber && is(ir.Float):
		return jsontree.Number(strconv.FormatFloat(c.Float, 'f', -1, 64))
	}
	return nil
}

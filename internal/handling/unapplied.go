package handling

import (
	"slices"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/eval/library"
	"github.com/toolvet/toolvet/internal/jsontree"
)

// This file finds a default that a schema promises and nothing applies.
//
// A handler may well hand a zero on, for a service to apply the default. That works only
// where the zero is left out of the request. So the fault is a zero that is written out.

// A sentZero is a zero that a call writes out.
type sentZero struct {
	at   spot
	part string // the index of the operand, or the path of the JSON member
	key  string // of the argument that it stands in for, in the general call
}

// noteSent is told of a library's call, which may be one that writes values out.
func (r *run) noteSent(c *eval.Call) {
	if !r.input.hasDefaults || r.tool.Defaulting || !r.isGeneral && !r.deep {
		return
	}
	switch c.ID {
	case "encoding/json.Marshal", "encoding/json.MarshalIndent":
		r.noteMembers(ir.AnyType, c.Arg(0), "")
	case "encoding/json.Encoder.Encode":
		r.noteMembers(ir.AnyType, c.Arg(1), "")
	case "net/url.Values.Set", "net/url.Values.Add":
		r.noteZero(c.Arg(2), "")
	}
}

// noteMembers goes through what encoding/json writes of a value.
func (r *run) noteMembers(t *ir.Type, v eval.Value, path string) {
	const maxPath = 100 // a value may refer to itself
	switch v := r.m.Resolve(v).(type) {
	case *eval.Interface:
		r.noteMembers(v.Type, v.Value, path)
	case *eval.Pointer:
		if len(path) < maxPath && t.Kind == ir.Pointer {
			r.noteMembers(t.Elem(), r.m.Load(v), path)
		}
	case *eval.Map:
		if v.Watcher == nil && t.Kind == ir.Map && len(path) < maxPath {
			for _, pair := range r.m.Pairs(v) {
				key, _ := eval.Text(pair.Key)
				r.noteMembers(t.Elem(), pair.Value, path+"."+key)
			}
		}
	default:
		switch {
		case hasOwnForm(t):
		case t.IsBasic():
			r.noteZero(v, path)
		case t.Kind == ir.Struct:
			for _, member := range library.Members(t) {
				isOmitted := slices.Contains(member.Options, "omitempty") || slices.Contains(member.Options, "omitzero")
				if f := member.Field(); len(member.Path) == 1 && (!isOmitted || !f.Type.IsBasic()) {
					r.noteMembers(f.Type, r.m.Field(v, f.Name), path+"."+member.Key)
				}
			}
		}
	}
}

// noteZero is told of a value that is written out.
func (r *run) noteZero(v eval.Value, part string) {
	alternatives := r.m.Alternatives(v)
	if !r.isGeneral {
		if all(alternatives, eval.IsZero) {
			r.sent = append(r.sent, sentZero{at: here(r.m), part: part})
		}
		return
	}
	if slices.ContainsFunc(alternatives, eval.IsZero) {
		for _, l := range slices.Concat(r.labelsIn(ownText, v), r.labelsIn(number, v), r.labelsIn(flag, v)) {
			r.sent = append(r.sent, sentZero{here(r.m), part, l.key})
		}
	}
}

// checkUnapplied makes a call without each argument in whose place the general call may write a zero.
func (s *subject) checkUnapplied() {
	for _, name := range s.input.names {
		p := s.input.properties[name]
		i := slices.IndexFunc(s.general.sent, func(z sentZero) bool { return z.key == name })
		if i < 0 || p.required || p.fallback == nil || isZeroJSON(p.fallback) || s.isBlamed(name) || s.middleware.keys[name] {
			continue
		}
		suspect := s.general.sent[i]
		r := s.call(scenario{required: present, key: name, given: absent, deep: true})
		if r.succeeds && slices.ContainsFunc(r.sent, func(z sentZero) bool { return z.at.is(suspect.at) && z.part == suspect.part }) {
			problem := s.problem(entry.DefaultUnapplied, name, s.general.values[name].firstRead(suspect.at))
			problem.Want = string(p.fallback.Raw())
			s.report(problem)
		}
	}
}

func isZeroJSON(v *jsontree.Value) bool {
	return slices.Contains([]string{`""`, "0", "false", "null"}, string(v.Raw()))
}

// firstRead returns where an argument is first read, or else the given spot.
func (a *argument) firstRead(otherwise spot) spot {
	if a.reads == nil {
		return otherwise
	}
	return a.reads[0]
}

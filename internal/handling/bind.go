package handling

import (
	"cmp"
	"slices"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/eval/library"
)

// This file has the arguments as a struct.

// bindings says which structs hold the arguments.
type bindings struct {
	// carriers has the origin of each such struct and its copies, with the key of the argument that it is, or "" for all.
	carriers map[*eval.Origin]string
	// fields has the arguments that each field holds. One type may be bound in several places.
	fields map[fieldID][]string
	// sameFields has, for a struct type that the handler converts, the one by which its fields go.
	sameFields map[string]string
	// exactCase says that the decoding in progress does not fold the case of keys.
	exactCase bool
}

type fieldID struct{ owner, name string }

func (r *run) fieldID(owner *ir.Type, name string) fieldID {
	return fieldID{cmp.Or(r.sameFields[owner.ID()], owner.ID()), name}
}

// carrier returns an empty struct that is known to hold the argument with the given key, or all of them.
func (r *run) carrier(t *ir.Type, key string) *eval.Struct {
	if r.carriers == nil {
		r.carriers, r.fields = make(map[*eval.Origin]string), make(map[fieldID][]string)
	}
	s := &eval.Struct{Origin: &eval.Origin{Type: t}}
	r.carriers[s.Origin] = key
	return s
}

func (r *run) isCarrier(s *eval.Struct) bool {
	_, is := r.carriers[s.Origin]
	return is
}

// bind returns a struct whose members hold the arguments, or the members of the one with the given key.
func (r *run) bind(t *ir.Type, old eval.Value, parent string, members []library.Member) eval.Value {
	s := r.carrier(t, parent)
	for _, f := range t.Detail().Fields {
		s.Names, s.Fields = append(s.Names, f.Name), append(s.Fields, r.m.Field(old, f.Name))
	}
	for _, member := range members {
		key := r.input.keyFor(parent, member.Key, r.exactCase)
		s = r.bindField(s, member.Path, r.argument(key))
		// A schema that is derived from the struct is for the sdkschema check to judge.
		isJudged := r.isGeneral && r.tool.Handwritten && parent == "" && !slices.Contains(member.Options, "string")
		if p := r.input.properties[key]; p != nil && isJudged {
			if d := disagree(member.Field().Type, p.schema, key, false); d != nil {
				r.note(entry.WrongFieldType, d.path, here(r.m), d.have, d.want)
			}
		}
	}
	return s
}

// bindField returns a struct in which the field at the end of a path, through embedded structs, holds an argument.
func (r *run) bindField(s *eval.Struct, path []ir.Field, a *argument) *eval.Struct {
	f := path[0]
	v := s.Get(f.Name)
	if len(path) == 1 {
		if id := r.fieldID(s.Origin.Type, f.Name); !slices.Contains(r.fields[id], a.key) {
			r.fields[id] = append(r.fields[id], a.key)
		}
		return s.With(f.Name, r.ifPresent(a, r.valueOf(a, f.Type), v))
	}
	if _, made := v.(*eval.Pointer); made {
		v = r.m.Load(v)
	}
	inner, ok := v.(*eval.Struct)
	if !ok || !r.isCarrier(inner) {
		fresh := r.carrier(f.Type.Deref(), r.carriers[s.Origin])
		if ok {
			fresh.Names, fresh.Fields = inner.Names, inner.Fields
		}
		inner = fresh
	}
	v = r.bindField(inner, path[1:], a)
	if f.Type.Kind == ir.Pointer {
		v = r.m.New(v)
	}
	return s.With(f.Name, v)
}

// noteField is told of the selection of a field.
func (r *run) noteField(owner *ir.Type, name string) {
	r.noteRequestField(owner, name)
	if len(r.fields) == 0 {
		return
	}
	for _, key := range r.fields[r.fieldID(owner, name)] {
		r.ask(key, here(r.m)).named = true
	}
}

// noteOverwrite is told of an assignment to a field.
func (r *run) noteOverwrite(owner *ir.Type, name string) {
	for _, key := range r.fields[r.fieldID(owner, name)] {
		a := r.argument(key)
		a.overwritten = a.overwritten || a.reads == nil
	}
}

// noteConversion is told that a value, which may hold the arguments, goes by another type from now on.
func (r *run) noteConversion(from, to *ir.Type) {
	from, to = from.Deref(), to.Deref()
	if from.Kind != ir.Struct || to.Kind != ir.Struct || len(to.Detail().Fields) == 0 {
		return
	}
	if r.sameFields == nil {
		r.sameFields = make(map[string]string)
	}
	isBound := func(f ir.Field) bool { return r.fields[r.fieldID(to, f.Name)] != nil }
	if slices.ContainsFunc(to.Detail().Fields, isBound) {
		from, to = to, from
	}
	r.sameFields[to.ID()] = r.fieldID(from, "").owner
}

package schema

import (
	"go/types"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/toolvet/toolvet/internal/gosrc/typeref"
)

// readTag takes the name and options from the json tag, as written.
func (f *Field) readTag(tag string) {
	f.Tag = reflect.StructTag(tag)
	parts := strings.Split(f.Tag.Get("json"), ",")
	f.Name, f.tagged = parts[0], parts[0] != ""
	if !f.tagged {
		f.Name = f.Var.Name()
	}
	f.omitEmpty = slices.Contains(parts[1:], "omitempty")
	f.omitZero = slices.Contains(parts[1:], "omitzero")
	f.quoted = slices.Contains(parts[1:], "string")
}

func (f *Field) skipped() bool { return f.Tag.Get("json") == "-" }

func (f *Field) hasOption(option string) bool {
	return slices.Contains(strings.Split(f.Tag.Get("json"), ",")[1:], option)
}

// newerOption returns an option of the json tag that only later Go releases act on, or "".
func (f *Field) newerOption() string {
	for _, option := range strings.Split(f.Tag.Get("json"), ",")[1:] {
		if option == "embed" || strings.HasPrefix(option, "format:") {
			return option
		}
	}
	return ""
}

// hasEmbedOption reports whether the embed option certainly puts the members of a field's value in the struct that has the field.
func (w *walker) hasEmbedOption(f *Field) bool {
	return !f.tagged && f.hasOption("embed") && w.isGo127()
}

// holdsOtherMembers reports whether a field gets all the members of an object that no other field does.
func (w *walker) holdsOtherMembers(f *Field) bool {
	if !w.hasEmbedOption(f) {
		return false
	}
	t := typeref.Deref(f.Var.Type())
	m, ok := t.Underlying().(*types.Map)
	return ok && basicInfo(m.Key())&types.IsString != 0 || typeref.Name(t) == "encoding/json/jsontext.Value"
}

// embedsStruct reports whether the field is an embedded struct, or pointer to one.
func (f *Field) embedsStruct() bool {
	return f.Var.Embedded() && isStruct(typeref.Deref(f.Var.Type()))
}

// structFields describes the direct fields of the struct t, or of the one that t points to.
func (w *walker) structFields(t types.Type, embed *Field, at place) []*Field {
	t = typeref.Deref(t)
	st, ok := t.Underlying().(*types.Struct)
	if !ok || embed != nil && w.exhausted(at) {
		return nil
	}
	w.Index.Of(t)
	fields := make([]*Field, st.NumFields())
	for i := range fields {
		fields[i] = w.newField(st, i, embed, at)
	}
	return fields
}

// jsonFields selects the fields of a struct as encoding/json does: breadth
// first through embedded structs, after which the shallowest field of each name
// wins, a tagged one breaks a tie, and any other tie removes the name.
func jsonFields(w *walker, t types.Type, at place) []*Field {
	type embedding struct {
		field *Field
		typ   types.Type
		twice bool // the type is embedded more than once at this depth
	}
	var found []*Field
	var visited typeutil.Map
	order := make(map[*Field][]int)
	for level := []*embedding{{typ: t}}; len(level) > 0; {
		var next []*embedding
		for _, e := range level {
			if visited.Set(e.typ, true) != nil {
				continue
			}
			for i, f := range w.structFields(e.typ, e.field, at) {
				if !f.Var.Exported() && !f.embedsStruct() || f.skipped() {
					continue
				}
				order[f] = append(slices.Clone(order[e.field]), i)
				if flattens := f.embedsStruct() || w.hasEmbedOption(f) && isStruct(typeref.Deref(f.Var.Type())); !flattens || f.tagged {
					found = append(found, f)
					if e.twice {
						found = append(found, f)
					}
					continue
				}
				typ := typeref.Deref(f.Var.Type())
				if j := slices.IndexFunc(next, func(e *embedding) bool { return types.Identical(e.typ, typ) }); j >= 0 {
					next[j].twice = true
				} else {
					next = append(next, &embedding{field: f, typ: typ})
				}
			}
		}
		level = next
	}
	found = dominant(found, func(f *Field) (string, int) {
		if f.tagged {
			return f.Name, 2 * f.depth
		}
		return f.Name, 2*f.depth + 1
	})
	slices.SortFunc(found, func(a, b *Field) int { return slices.Compare(order[a], order[b]) })
	return found
}

// visibleFields selects fields as [reflect.VisibleFields] does: by their Go
// names, with no regard for tags. Embedded fields are in the list.
func visibleFields(w *walker, t types.Type, at place) []*Field {
	var found []*Field
	var active typeutil.Map
	var visit func(types.Type, *Field)
	visit = func(t types.Type, embed *Field) {
		if active.Set(t, true) != nil {
			return
		}
		defer active.Delete(t)
		for _, f := range w.structFields(t, embed, at) {
			found = append(found, f)
			if f.embedsStruct() {
				visit(typeref.Deref(f.Var.Type()), f)
			}
		}
	}
	visit(t, nil)
	return dominant(found, func(f *Field) (string, int) { return f.Var.Name(), f.depth })
}

// dominant keeps each field that alone has the lowest rank among those of its name.
func dominant(fields []*Field, rank func(*Field) (name string, rank int)) []*Field {
	type best struct{ rank, count int }
	bests := make(map[string]best, len(fields))
	for _, f := range fields {
		name, r := rank(f)
		if b, ok := bests[name]; !ok || r < b.rank {
			bests[name] = best{r, 1}
		} else if r == b.rank {
			bests[name] = best{r, b.count + 1}
		}
	}
	return slices.DeleteFunc(fields, func(f *Field) bool {
		name, r := rank(f)
		return bests[name] != best{r, 1}
	})
}

// portableName reports whether every Go release takes name from a json tag as it stands.
func portableName(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~ ", r)
	})
}

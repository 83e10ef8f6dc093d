package union

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
)

// fieldsOf returns the index of the field that encoding/json uses for each name. It does not tell that itself.
func (c *Codec) fieldsOf(t reflect.Type) map[string][]int {
	if known, ok := c.fields.Load(t); ok {
		return known.(map[string][]int)
	}
	candidates := make(map[string][]candidate)
	gather(t, nil, []reflect.Type{t}, candidates)
	fields := make(map[string][]int)
	for name, rivals := range candidates {
		// The shallowest wins, a tag breaks a tie, and any other tie removes the name.
		slices.SortFunc(rivals, func(a, b candidate) int { return a.rank - b.rank })
		if len(rivals) == 1 || rivals[0].rank < rivals[1].rank {
			fields[name] = rivals[0].index
		}
	}
	c.fields.Store(t, fields)
	return fields
}

type candidate struct {
	index []int
	rank  int
}

func gather(t reflect.Type, prefix []int, embedding []reflect.Type, candidates map[string][]candidate) {
	for field := range t.Fields() {
		tag, inner := field.Tag.Get("json"), deref(field.Type)
		name, options, _ := strings.Cut(tag, ",")
		index := append(slices.Clip(prefix), field.Index...)
		embedsStruct := inner.Kind() == reflect.Struct && (field.Anonymous || slices.Contains(strings.Split(options, ","), "embed"))
		switch {
		case tag == "-" || !field.IsExported() && (!field.Anonymous || !embedsStruct):
		case embedsStruct && name == "":
			if !slices.Contains(embedding, inner) {
				gather(inner, index, append(slices.Clip(embedding), inner), candidates)
			}
		default:
			rank := 2 * len(index)
			if name == "" {
				rank++
			}
			name = cmp.Or(name, field.Name)
			candidates[name] = append(candidates[name], candidate{index, rank})
		}
	}
}

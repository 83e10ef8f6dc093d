package handling

import (
	"slices"

	"github.com/toolvet/toolvet/internal/eval"
)

// This file gives meaning to the marks that the machine carries from value to value (see eval/marks.go).

// A source is something that a call follows through the handler. Exactly one of its fields is set.
type source struct {
	// key is that of an argument.
	key string
	// isWhole stands for the arguments as a map or as raw JSON, in which a key can still be looked up.
	isWhole bool
	// isURI stands for the URI of a resource.
	isURI bool
	// errorText and address are as in [Origin].
	errorText, address Location
}

// sources has those of one call, by the number in their marks.
type sources []source

// mark returns the marks of a source's own value.
func (s *sources) mark(src source) eval.Marks {
	i := slices.Index(*s, src)
	if i < 0 {
		i, *s = len(*s), append(*s, src)
	}
	return eval.Marks{{Source: int32(i), How: eval.Data}}
}

// keysIn returns the keys of the arguments whose data a value with the given marks holds.
func (s sources) keysIn(marks eval.Marks) (keys []string) {
	for _, mark := range marks {
		if key := s[mark.Source].key; key != "" && mark.How == eval.Data {
			keys = append(keys, key)
		}
	}
	return keys
}

// keysOn returns the keys of the arguments that a value with the given marks depends on in any way.
func (s sources) keysOn(marks eval.Marks) (keys []string) {
	for _, mark := range marks {
		if key := s[mark.Source].key; key != "" {
			keys = append(keys, key)
		}
	}
	return slices.Compact(keys)
}

// holdsWhole reports whether a value with the given marks holds the arguments as a whole.
func (s sources) holdsWhole(marks eval.Marks) bool {
	return slices.ContainsFunc(marks, func(mark eval.Mark) bool { return mark.How == eval.Data && s[mark.Source].isWhole })
}

// withoutWhole returns the marks of a value that is made of the arguments, and in which no key can be looked up any more.
func (s sources) withoutWhole(marks eval.Marks) eval.Marks {
	return slices.DeleteFunc(slices.Clone(marks), func(mark eval.Mark) bool { return s[mark.Source].isWhole })
}

func (s sources) originOf(marks eval.Marks) (origin Origin) {
	for _, mark := range marks {
		switch src := s[mark.Source]; {
		case mark.How != eval.Data:
		case src.isURI:
			origin.IsFromURI = true
		case src.errorText.IsValid():
			origin.ErrorText = src.errorText
		case src.address.IsValid():
			origin.Address = src.address
		}
	}
	return origin
}

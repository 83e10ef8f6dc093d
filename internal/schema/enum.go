package schema

import (
	"go/types"
	"slices"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/toolvet/toolvet/internal/gosrc/typeinfo"
	"github.com/toolvet/toolvet/internal/schema/problem"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// isEnum reports whether a type is limited to its constants. It is told whether JSON has the type as a string.
//
// Unasked, only the module's own string types count, and only in inputs. An
// output may hold the zero value, integer constants may be units or bits, and a
// dependency may list only some of its values.
func (w *walker) isEnum(info *typeinfo.Type, isString bool) bool {
	implied := info.Enum == typeinfo.EnumUnstated && w.Direction == Input && isString && info.Module == w.Module && len(info.Consts) >= 2
	return implied || info.Enum == typeinfo.EnumOn && len(info.Consts) > 0
}

// enum limits s to the constants of t, and reports whether t is an enum.
func (w *walker) enum(t types.Type, s *jsonschema.Schema) bool {
	info := w.Index.Of(t)
	if !w.isEnum(info, basicInfo(t)&types.IsString != 0) {
		return false
	}
	w.listValues(info.Consts, s)
	return true
}

// textEnum is like [walker.enum] for a type whose text method decides how its constants are spelled.
func (w *walker) textEnum(t types.Type, method *types.Func, s *jsonschema.Schema, at place) {
	switch info := w.Index.Of(t); {
	case !w.isEnum(info, true):
	case info.Texts != nil:
		w.listValues(info.Texts, s)
	default:
		w.report(at, problem.UnknownEnum{Type: t, Method: method.Name()})
	}
}

// listValues limits s to some constants. In an input, those that are deprecated are accepted but not offered.
func (w *walker) listValues(consts []typeinfo.Const, s *jsonschema.Schema) {
	var meanings []string
	retired := jsontree.Array()
	allRetired := !slices.ContainsFunc(consts, func(c typeinfo.Const) bool { return !c.Deprecated })
	for _, c := range consts {
		value := jsontree.FromRaw([]byte(c.JSON))
		if c.Deprecated && w.Direction == Input && !allRetired {
			retired.Items = append(retired.Items, value)
			continue
		}
		s.Enum = append(s.Enum, value)
		if c.Doc != "" {
			meanings = append(meanings, "- "+c.JSON+": "+c.Doc)
		}
	}
	s.Description = strings.Join(meanings, "\n")
	if retired.Items != nil {
		setExtra(s, jsontree.RetiredValues, retired)
	}
}

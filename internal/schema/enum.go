package schema

import (
	"go/types"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/toolvet/toolvet/internal/gosrc/typeinfo"
	"github.com/toolvet/toolvet/internal/jsontree"
)

// enum limits s to the constants of t, and reports whether t is an enum.
//
// Unasked, only the module's own string types count, and only in inputs. An
// output may hold the zero value, integer constants may be units or bits, and a
// dependency may list only some of its values.
func (w *walker) enum(t types.Type, s *jsonschema.Schema) bool {
	info := w.Index.Of(t)
	implied := info.Enum == typeinfo.EnumUnstated && w.Direction == Input &&
		basicInfo(t)&types.IsString != 0 && info.Module == w.Module && len(info.Consts) >= 2
	if !implied && (info.Enum != typeinfo.EnumOn || len(info.Consts) == 0) {
		return false
	}
	var meanings []string
	for _, c := range info.Consts {
		value := jsontree.FromRaw([]byte(c.JSON))
		s.Enum = append(s.Enum, value)
		if c.Doc != "" {
			meanings = append(meanings, "- "+c.JSON+": "+c.Doc)
		}
	}
	s.Description = strings.Join(meanings, "\n")
	return true
}

package marker

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/gosrc/doctext"
	"github.com/toolvet/toolvet/internal/gosrc/typeref"
	"github.com/toolvet/toolvet/internal/support/spell"
)

// This file words the directives and comments that do not match their function.
// That shows only as the schemas are derived.

// ParamOfObject is the finding for a param directive on a function whose arguments are the fields of one type.
func (m *Marker) ParamOfObject(p *Param, object types.Type) finding.Finding {
	f := finding.About(rule.MarkerInvalid, &m.Entry, "has a param directive for %q, but its arguments are the fields of %s; use a comment and a jsonschema tag there", p.Name, typeref.String(object))
	f.Pos, f.Fatal = p.Pos, true
	return f
}

// UnknownParam is the finding for a param directive that names none of the arguments.
func (m *Marker) UnknownParam(p *Param, names []string) finding.Finding {
	f := finding.About(rule.MarkerInvalid, &m.Entry, "has a param directive for %q, which is not one of its arguments%s", p.Name, spell.Hint(p.Name, names, "; remove it"))
	f.Pos, f.Fix, f.Fatal = p.Pos, Respell(p.Pos, p.Name, names), true
	return f
}

// RepeatedJSONName is the finding for two parameters that param directives give one name.
func (m *Marker) RepeatedJSONName(name string) finding.Finding {
	f := finding.About(rule.MarkerInvalid, &m.Entry, "has two parameters with the JSON name %q; rename one", name)
	f.Fatal = true
	return f
}

// StrayEntry is the finding for an entry in a section of the doc comment that is for none of the names.
func (m *Marker) StrayEntry(arg doctext.Arg, section, what string, names []string) finding.Finding {
	f := finding.About(rule.MarkerInvalid, &m.Entry, "describes %q under %s, which is not one of its %s%s", arg.Name, section, what, spell.Hint(arg.Name, names, "; remove it"))
	for _, c := range m.Decl.Doc.List {
		if line := strings.TrimLeft(c.Text, "/-*• \t"); strings.HasPrefix(line, arg.Name+":") {
			f.Pos = c.Slash + token.Pos(len(c.Text)-len(line))
			f.Fix = Respell(f.Pos, arg.Name, slices.Compact(slices.Sorted(slices.Values(names))))
		}
	}
	return f
}

// UnknownVariable is the finding for a variable of a resource's URI that names no argument.
func (m *Marker) UnknownVariable(name string, arguments []string) finding.Finding {
	text := fmt.Sprintf("the URI has the variable %q, which is no parameter of %s%s", name, m.Func.Name(), spell.Hint(name, arguments, "; add one"))
	return invalid(finding.New(rule.MarkerInvalid, m.URIPos, "%s", text))
}

// UnboundArgument is the finding for an argument of a resource that its URI has no variable for.
func (m *Marker) UnboundArgument(name string) finding.Finding {
	text := fmt.Sprintf("%s takes %s, which nothing in its URI gives; add {%[2]s} to the path, or {?%[2]s} at the end", m.Func.Name(), name)
	return invalid(finding.New(rule.MarkerInvalid, cmp.Or(m.URIPos, m.Pos), "%s", text))
}

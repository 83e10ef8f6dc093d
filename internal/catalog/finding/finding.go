// Package finding reports what the checks find, and keeps quiet where it should:
// under an ignore directive, in generated code, and about a field already reported.
package finding

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/gosrc/source"
	"github.com/toolvet/toolvet/internal/schema"
)

// Checks lists the names of the checks.
var Checks = []string{"marker", "signature", "description", "jsontype", "schematag", "toolname", "sdkschema", "portability", "graph"}

// A Finding is one thing that is wrong.
type Finding struct {
	Check   string // may be empty if the check itself makes the finding
	Pos     token.Pos
	Message string
	Fix     *analysis.SuggestedFix
	// Fatal says that a marked entry would be wrong, so that nothing may be exported.
	Fatal bool
	// InTag says that rewriting the field's tag may mend it.
	InTag bool
	// Unsilenced says that no ignore directive applies, because the finding is about one.
	Unsilenced bool

	entry *entry.Entry
	field *schema.Field
	same  string // findings about one field that agree on this are one finding
}

// About returns a finding on an entry as a whole. The text continues a sentence that starts with the entry.
func About(e *entry.Entry, format string, args ...any) Finding {
	return Finding{Pos: e.Pos, Message: e.Label() + " " + fmt.Sprintf(format, args...), entry: e}
}

// AboutField returns a finding on a field of an entry's input or output. It is
// placed at the field, or at the entry if the field is in another package.
func AboutField(e *entry.Entry, f *schema.Field, format string, args ...any) Finding {
	text := fmt.Sprintf(format, args...)
	finding := Finding{Pos: e.Pos, Message: e.Label() + ": " + f.Label() + " " + text, entry: e, field: f, same: text}
	if f.Syntax != nil && f.Editable {
		finding.Pos = f.Var.Pos()
	}
	return finding
}

// AboutProperty returns a finding on a property of an entry's handwritten input schema, or on its root.
func AboutProperty(e *entry.Entry, path, text string) Finding {
	if path == "" {
		return About(e, "has an input schema that %s", text)
	}
	f := Finding{Pos: e.Pos, Message: e.Label() + ": property " + path + " " + text, entry: e}
	if pos := e.PropertyPos[path]; pos.IsValid() {
		f.Pos, f.same = pos, path+" "+text
	}
	return f
}

// checkOf gives the check that reports each cause of problem.
var checkOf = map[schema.Cause]string{
	schema.Unserializable: "jsontype", schema.Doubtful: "jsontype", schema.BadKeyword: "schematag",
	schema.Rejected: "sdkschema", schema.Disagrees: "sdkschema",
}

// Problems returns the findings for the problems with an entry's types.
func Problems(e *entry.Entry) []Finding {
	var findings []Finding
	for _, result := range e.Results() {
		for _, p := range result.Problems {
			if f, ok := ofProblem(e, result.Direction, p); ok {
				findings = append(findings, f)
			}
		}
	}
	return findings
}

func ofProblem(e *entry.Entry, direction schema.Direction, p schema.Problem) (Finding, bool) {
	remedy := p.Remedy
	if p.Field != nil && !p.Field.Editable {
		// The user cannot edit it, so it is worth a word only if the tool cannot work.
		if p.Cause == schema.Doubtful || p.Cause == schema.BadKeyword {
			return Finding{}, false
		}
		remedy = "use a type of your own"
	}
	if remedy != "" {
		remedy = "; " + remedy
	}
	f := About(e, "has an %s that %s%s", direction, p.Text, remedy)
	if p.Field != nil {
		f = AboutField(e, p.Field, "%s%s", p.Text, remedy)
	}
	f.Check, f.InTag = checkOf[p.Cause], p.InTag
	f.Fatal = e.Marked() && (p.Cause == schema.Unserializable || p.Cause == schema.BadKeyword && p.Field.IsParam())
	return f, true
}

// Field returns the field that the finding is about, or nil.
func (f Finding) Field() *schema.Field { return f.field }

// An Ignore is one //toolvet:ignore directive.
type Ignore struct {
	Check      string
	Pos        token.Pos
	Start, End token.Pos // the source that it covers
}

// Covers reports whether the directive would silence any of the findings.
func (ignore Ignore) Covers(findings []Finding) bool {
	return slices.ContainsFunc(findings, func(f Finding) bool {
		return f.Check == ignore.Check && f.silenced(f.Check, []Ignore{ignore}, make(Used))
	})
}

// Used is the result of a check: the positions of the ignore directives that silenced something.
type Used map[token.Pos]bool

// Report reports the findings of the pass's check, and returns the ignore directives that it used.
func Report(pass *analysis.Pass, ignores []Ignore, findings []Finding) Used {
	type identity struct {
		field *types.Var
		pos   token.Pos
		text  string
	}
	used, seen := make(Used), make(map[identity]bool)
	check := pass.Analyzer.Name
	Sort(pass.Fset, findings)
	for _, f := range findings {
		if f.Check != "" && f.Check != check || !f.Unsilenced && f.silenced(check, ignores, used) {
			continue
		}
		id := identity{pos: f.Pos, text: cmp.Or(f.same, f.Message)}
		if f.field != nil {
			id = identity{field: f.field.Var.Origin(), text: f.same}
		}
		if file := source.FileOf(pass, f.Pos); seen[id] || file != nil && source.Generated(file) {
			continue
		}
		seen[id] = true
		if f.field != nil && f.field.Editable && f.field.Syntax == nil && f.field.Var.Pkg() != pass.Pkg {
			f.Message += "; it is declared in " + f.field.Var.Pkg().Path()
		}
		d := analysis.Diagnostic{Pos: f.Pos, Message: Printable(f.Message)}
		if f.Fix != nil {
			d.SuggestedFixes = []analysis.SuggestedFix{*f.Fix}
		}
		pass.Report(d)
	}
	return used
}

// Sort puts findings in source order. Positions alone would not do, since drivers parse files in any order.
func Sort(fset *token.FileSet, findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(fset.File(a.Pos).Name(), fset.File(b.Pos).Name()), cmp.Compare(a.Pos, b.Pos))
	})
}

func (f Finding) silenced(check string, ignores []Ignore, used Used) bool {
	places := []token.Pos{f.Pos}
	if f.entry != nil {
		places = append(places, f.entry.Pos)
	}
	silenced := false
	for field := f.field; field != nil; field = field.Parent {
		silenced = silenced || slices.Contains(field.Ignores, check)
		if field.Syntax != nil {
			places = append(places, field.Var.Pos())
		}
	}
	for _, ignore := range ignores {
		if ignore.Check == check && slices.ContainsFunc(places, func(pos token.Pos) bool { return ignore.Start <= pos && pos <= ignore.End }) {
			used[ignore.Pos], silenced = true, true
		}
	}
	return silenced
}

// Printable escapes whatever in text would act on a terminal, or not show in one.
func Printable(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return b.String()
}

// Replace returns a fix that replaces a span of source.
func Replace(message string, start, end token.Pos, text string) *analysis.SuggestedFix {
	return &analysis.SuggestedFix{Message: message, TextEdits: []analysis.TextEdit{{Pos: start, End: end, NewText: []byte(text)}}}
}

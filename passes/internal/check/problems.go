package check

import (
	"go/types"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/schema"
	"github.com/toolvet/toolvet/internal/schema/problem"
)

// A Wording is what a check says of a problem.
type Wording struct {
	Rule *rule.Rule
	// Text continues a sentence that starts with the field, as in "has type chan int, which ...".
	Text string
	// Remedy is the edit that would help, if Text does not end with it.
	Remedy string
}

// Problems returns a finding for each problem with an entry's types that word has words for.
func Problems(e *entry.Entry, word func(*schema.Result, schema.Problem) Wording) []finding.Finding {
	type identity struct {
		field *types.Var
		text  string
	}
	var findings []finding.Finding
	for _, result := range e.AllResults() {
		seen := make(map[identity]bool)
		for _, p := range result.Problems {
			wording := word(result, p)
			id := identity{text: wording.Text}
			if p.Field != nil {
				id.field = p.Field.Var
			}
			if wording.Text != "" && !seen[id] && worthTelling(p) {
				seen[id] = true
				findings = append(findings, aboutProblem(e, result.Direction, p, wording))
			}
		}
	}
	return findings
}

// worthTelling reports whether the user can act on a problem. One in a field
// that they cannot edit is worth a word only if the tool cannot work.
func worthTelling(p schema.Problem) bool {
	cause := p.Code.Cause()
	return p.Field == nil || p.Field.Editable || cause != problem.Doubtful && cause != problem.BadKeyword
}

func aboutProblem(e *entry.Entry, direction schema.Direction, p schema.Problem, wording Wording) finding.Finding {
	if p.Field != nil && !p.Field.Editable {
		wording.Remedy = "use a type of your own"
	}
	text := wording.Text
	if wording.Remedy != "" {
		text += "; " + wording.Remedy
	}
	f := finding.About(wording.Rule, e, "has an %s that %s", direction, text)
	if p.Field != nil {
		f = finding.AboutField(wording.Rule, e, p.Field, "%s", text)
	}
	// A tag may serve other libraries too, but a param directive that cannot be applied makes the entry wrong.
	badDirective := p.Code.Cause() == problem.BadKeyword && p.Field.IsParam()
	f.Fatal = e.Marked() && (p.Code.Cause() == problem.Unserializable || badDirective)
	f.InTag = p.InTag
	if cause := p.Code.Cause(); cause == problem.Doubtful || cause == problem.BadKeyword {
		f = f.AtMost(rule.Warning)
	}
	return f
}

// SkipRemedy is the remedy for a field that should not be in a schema.
const SkipRemedy = "tag it `json:\"-\"`"

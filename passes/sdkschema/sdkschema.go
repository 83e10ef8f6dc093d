package sdkschema

import (
	_ "embed"
	"regexp"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/gosrc/tags"
	"github.com/toolvet/toolvet/internal/jsontree"
	"github.com/toolvet/toolvet/internal/schema"
	"github.com/toolvet/toolvet/passes/export"
	"github.com/toolvet/toolvet/passes/internal/check"
	"github.com/toolvet/toolvet/passes/internal/retag"
)

//go:embed doc.go
var doc string

// Analyzer is the sdkschema check.
var Analyzer = check.New("sdkschema", doc, export.Analyzer, find)

// optional matches a description that tells the model it may leave a property out.
var optional = regexp.MustCompile(`(?i)^\W*optional\b|[(\[]optional[)\],;:]|[,;.] optional\.?$|\bdefaults to\b|\bdefault( is |: ?\S| ?= ?\S)|\(default \S+\)`)

func find(pass *analysis.Pass, pkg *fragment.Package) []finding.Finding {
	var findings []finding.Finding
	fixes := retag.For(pass, pkg.Entries)
	for _, e := range pkg.Entries {
		for _, f := range e.Failures {
			if !e.Foreign || e.Input != nil || e.Output != nil {
				findings = append(findings, finding.About(e, "%s", failure(f)).As(finding.Error))
			}
		}
		findings = append(findings, fixes.AttachToTags(check.Problems(e, word))...)
		if e.Handwritten && !e.Foreign {
			findings = append(findings, requiredByHand(e)...)
		}
		if e.Input == nil || e.Marked() {
			continue
		}
		for _, f := range e.Input.Fields {
			if f.Required && f.Editable && optional.MatchString(f.Description) {
				findings = append(findings, finding.AboutField(e, f,
					"is described as optional, but %s requires it; %s", e.Input.Library, makeOptional(f)))
			}
		}
	}
	return findings
}

// requiredByHand finds the properties of a handwritten input that are described as optional, but required.
func requiredByHand(e *entry.Entry) []finding.Finding {
	var findings []finding.Finding
	jsontree.FromRaw(e.InputSchema).Walk(func(path string, at jsontree.Child) {
		for _, m := range at.Schema.Get("properties").Pairs() {
			// A branch of a union may require what is optional in the others.
			if at.IsPart() && at.Schema.Requires(m.Key) && optional.MatchString(m.Value.Get("description").Str()) {
				findings = append(findings, finding.AboutProperty(e, jsontree.JoinPath(path, m.Key), "is described as optional, but its schema requires it; make them agree"))
			}
		}
	})
	return findings
}

func makeOptional(f *schema.Field) string {
	if tags.Parse(f.Tag.Get("jsonschema")).Has("required") {
		return "remove required from its tag, and add omitempty"
	}
	return "add omitempty to its json tag"
}

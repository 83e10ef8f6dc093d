package sdkschema

import (
	_ "embed"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/schema"
	"github.com/toolvet/toolvet/passes/export"
	"github.com/toolvet/toolvet/passes/internal/check"
	"github.com/toolvet/toolvet/passes/internal/retag"
)

//go:embed doc.go
var doc string

// Analyzer is the sdkschema check.
var Analyzer = check.Once[tag]("sdkschema", doc, export.Analyzer, find)

func find(pass *analysis.Pass, pkg *fragment.Package) []finding.Finding {
	var findings []finding.Finding
	fixes := retag.For(pass, pkg.Entries)
	wordUnlessFilled := func(result *schema.Result, p schema.Problem) check.Wording {
		if isAboutNil(p) && isAlwaysFilled(pass, p.Field.Var) {
			return check.Wording{}
		}
		return word(result, p)
	}
	for _, e := range pkg.Entries {
		for _, f := range e.Failures {
			if !e.Foreign || e.Input != nil || e.Output != nil {
				findings = append(findings, finding.About(rule.SDKRejectedSchema, e, "%s", failure(f)))
			}
		}
		findings = append(findings, fixes.AttachToTags(check.Problems(e, wordUnlessFilled))...)
		findings = slices.Concat(findings, checkRequired(e), checkHeaders(e))
	}
	return findings
}

// tag sets this check's facts apart from those of the others.
type tag struct{}

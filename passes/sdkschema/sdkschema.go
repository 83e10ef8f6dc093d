package sdkschema

import (
	_ "embed"
	"slices"

	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/passes/export"
	"github.com/toolvet/toolvet/passes/internal/check"
	"github.com/toolvet/toolvet/passes/internal/retag"
)

//go:embed doc.go
var doc string

// Analyzer is the sdkschema check.
var Analyzer = check.OnCalls[tag]("sdkschema", doc, export.Analyzer, check.IfArgumentsAreRead, find)

func find(c *check.Calls) []finding.Finding {
	fixes := retag.For(c.Pass, c.Entries)
	findings := fixes.AttachToTags(nilOutputs(c))
	for _, e := range c.Entries {
		for _, f := range e.Failures {
			if !e.Foreign || e.Input != nil || e.Output != nil {
				findings = append(findings, finding.About(rule.SDKRejectedSchema, e, "%s", failure(f)))
			}
		}
		problems := slices.DeleteFunc(check.Problems(e, word), func(f finding.Finding) bool { return f.Rule == rule.SDKNilOutput })
		findings = slices.Concat(findings, fixes.AttachToTags(problems), checkRequired(e), checkHeaders(e))
	}
	return findings
}

// tag sets this check's facts apart from those of the others.
type tag struct{}

package portability

import (
	"cmp"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/gosrc/source"
	"github.com/toolvet/toolvet/internal/output/provider"
)

// checkSets checks the limits on all of a server's tools together, in the first package of a program that passes one.
func (s *settings) checkSets(pass *analysis.Pass, pkg *fragment.Package) (findings []finding.Finding) {
	files := source.Files(pass)
	for _, rules := range s.targets {
		if len(files) == 0 || !rules.LimitsSets() {
			continue
		}
		violations := s.judgeSets(rules, append(slices.Clip(pkg.Inherited), pkg.Own))
		for _, fragments := range pkg.Imports {
			if violations != nil && s.judgeSets(rules, fragments) != nil {
				violations = nil
			}
		}
		for _, v := range violations {
			f := finding.New(rule.PortabilityTotal, files[0].Package, "this package and its imports have %s", v.Text)
			findings = append(findings, f.As(ruleFor[v.Severity].Level))
		}
	}
	return findings
}

func (s *settings) judgeSets(rules *provider.Rules, fragments []*fragment.Fragment) (violations []provider.Violation) {
	for _, server := range fragment.Servers(fragments) {
		var tools []*provider.Tool
		for _, e := range server.Tools {
			tools = append(tools, rules.View(e, cmp.Or(s.server, server.Name)))
		}
		violations = append(violations, rules.CheckSet(tools)...)
	}
	return violations
}

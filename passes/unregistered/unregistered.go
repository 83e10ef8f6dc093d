package unregistered

import (
	_ "embed"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/passes/internal/check"
	"github.com/toolvet/toolvet/passes/schemas"
)

//go:embed doc.go
var doc string

// Analyzer is the unregistered check.
var Analyzer = check.Once[tag]("unregistered", doc, schemas.Analyzer, find)

func find(pass *analysis.Pass, pkg *fragment.Package) []finding.Finding {
	var findings []finding.Finding
	for _, e := range pkg.Entries {
		// A tool that the dead code only takes from another package may be served by a program that is not in sight.
		name, isWrittenThere := strings.CutPrefix(e.Root, e.Source.Package+".")
		if !e.Kind.IsListed() || e.Reason != "" || !isWrittenThere {
			continue
		}
		unused := finding.About(rule.Unused, e, "is never served, because nothing uses %s; register it, or remove it", name)
		switch {
		case e.Dead:
			findings = append(findings, unused)
		case e.IsAPI:
			unserved := finding.About(rule.Unserved, e, "is served by no command, because none calls %s; call it, unless it is for other modules", name)
			unused.IfUncalled, unserved.IfUncalled = true, true
			findings = append(findings, unserved)
			if fragment.IsInternal(pass.Pkg.Path()) {
				findings = append(findings, unused)
			}
		}
	}
	return findings
}

// tag sets this check's facts apart from those of the others.
type tag struct{}

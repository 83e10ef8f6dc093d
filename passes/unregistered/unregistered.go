package unregistered

import (
	_ "embed"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/passes/internal/check"
	"github.com/toolvet/toolvet/passes/schemas"
)

//go:embed doc.go
var doc string

// Analyzer is the unregistered check.
var Analyzer = check.New("unregistered", doc, schemas.Analyzer, find)

func find(_ *analysis.Pass, pkg *fragment.Package) []finding.Finding {
	var findings []finding.Finding
	for _, e := range pkg.Entries {
		// Another package's tool may be served by a program that is not in sight.
		if e.Dead && e.Kind == entry.Tool && e.Reason == "" && !e.Foreign {
			name := e.Root[len(e.Source.Package+"."):]
			findings = append(findings, finding.About(e, "is never served, because nothing uses %s; register it, or remove it", name))
		}
	}
	return findings
}

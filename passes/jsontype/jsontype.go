package jsontype

import (
	_ "embed"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/passes/internal/check"
)

//go:embed doc.go
var doc string

// Analyzer is the jsontype check.
var Analyzer = check.New("jsontype", doc, find)

func find(_ *analysis.Pass, pkg *fragment.Package) []finding.Finding {
	var findings []finding.Finding
	for _, e := range pkg.Entries {
		findings = append(findings, finding.Problems(e)...)
	}
	return findings
}

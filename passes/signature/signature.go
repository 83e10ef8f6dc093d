package signature

import (
	_ "embed"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/passes/internal/check"
)

//go:embed doc.go
var doc string

// Analyzer is the signature check. Its findings are made as schemas are derived, since they decide whether one can be.
var Analyzer = check.New("signature", doc, func(*analysis.Pass, *fragment.Package) []finding.Finding { return nil })

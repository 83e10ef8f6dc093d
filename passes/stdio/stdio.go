package stdio

import (
	_ "embed"
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/passes/export"
	"github.com/toolvet/toolvet/passes/internal/check"
)

//go:embed doc.go
var doc string

// Analyzer is the stdio check.
var Analyzer = check.New("stdio", doc, export.Analyzer, find)

func find(pass *analysis.Pass, pkg *fragment.Package) []finding.Finding {
	var findings []finding.Finding
	for _, p := range pkg.Prints {
		when := "before the program serves MCP on it"
		if p.Tool != "" {
			when = fmt.Sprintf("in the handler of tool %q, while the program serves MCP on it", p.Tool)
		}
		message := fmt.Sprintf("%s %s, so the client reads a line that is no message; use standard error%s", p.What, when, check.Elsewhere(pass, p.Spot))
		findings = append(findings, finding.Finding{Pos: p.Pos, Level: finding.Error, Message: message})
	}
	return findings
}

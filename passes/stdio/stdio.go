package stdio

import (
	_ "embed"
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/passes/export"
	"github.com/toolvet/toolvet/passes/internal/check"
)

//go:embed doc.go
var doc string

// Analyzer is the stdio check.
var Analyzer = check.Once[tag]("stdio", doc, export.Analyzer, find)

func find(_ *analysis.Pass, pkg *fragment.Package) []finding.Finding {
	var findings []finding.Finding
	for _, p := range pkg.Conflicts {
		if p.Kind != entry.Prints {
			continue
		}
		when := "before the program serves MCP on it"
		if p.Entry != "" {
			when = "in the handler of " + p.Entry + ", while the program serves MCP on it"
		}
		message := fmt.Sprintf("%s %s, so the client reads a line that is no message; use standard error", p.What, when)
		findings = append(findings, finding.New(rule.StdioPrint, 0, "%s", message).At(p.Spot).Once(p.Place.String()))
	}
	return findings
}

// tag sets this check's facts apart from those of the others.
type tag struct{}

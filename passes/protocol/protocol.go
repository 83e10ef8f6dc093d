package protocol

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

// Analyzer is the protocol check.
var Analyzer = check.Once[tag]("protocol", doc, export.Analyzer, find)

var rules = map[entry.HandlerCode]*rule.Rule{
	entry.NoResult: rule.ProtocolNoResult, entry.EncodedTwice: rule.ProtocolDoubleBase64,
	entry.WrongRole: rule.ProtocolRole, entry.NoContents: rule.ProtocolNoContents,
}

func find(pass *analysis.Pass, pkg *fragment.Package) []finding.Finding {
	findings := checkRawErrors(pass, pkg.Entries)
	for _, e := range pkg.Entries {
		if e.Handling == nil || e.Dead {
			continue
		}
		for _, p := range e.Handling.Problems {
			if text := word(p); text != "" {
				findings = append(findings, finding.About(rules[p.Code], e, "%s", text).At(p.Spot).As(rule.Error).Once(p.Place.String()+text))
			}
		}
	}
	for _, c := range pkg.Conflicts {
		if c.Kind != entry.Prints {
			findings = append(findings, aboutElicitation(c))
		}
	}
	return findings
}

// word returns the text of a problem, or "" if it is for the handler check.
func word(p entry.HandlerProblem) string {
	switch p.Code {
	case entry.NoResult:
		return "returns neither a result nor an error, which is no valid answer; return a result, even if it only says that there is nothing"
	case entry.EncodedTwice:
		return fmt.Sprintf("encodes the data of %s as base64 twice, so a client cannot read it; encode it once fewer", p.Have)
	case entry.WrongRole:
		return fmt.Sprintf("has a message with the role %q, which MCP lacks, so a client refuses the prompt; use user or assistant", p.Have)
	case entry.NoContents:
		return "succeeds with no contents, which is no valid answer; return some, or the error for a resource that is not found"
	default:
		return ""
	}
}

func aboutElicitation(c entry.Conflict) finding.Finding {
	f := finding.New(rule.ProtocolClientRequest, 0, "%s sends the client a request, which fails for any client that speaks revision 2026-07-28", c.Entry).As(rule.Warning)
	if c.Kind == entry.ElicitsAndGoesOn {
		f.Message, f.Level = f.Message+", and then does its work unconfirmed", rule.Error
	}
	f.Message += "; return the question among the result's InputRequests"
	return f.At(c.Spot).Once(c.Place.String())
}

// tag sets this check's facts apart from those of the others.
type tag struct{}

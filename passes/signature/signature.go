package signature

import (
	_ "embed"
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/gosrc/typeref"
	"github.com/toolvet/toolvet/passes/internal/check"
	"github.com/toolvet/toolvet/passes/schemas"
)

//go:embed doc.go
var doc string

// Analyzer is the signature check.
var Analyzer = check.New("signature", doc, schemas.Analyzer, find)

func find(_ *analysis.Pass, pkg *fragment.Package) []finding.Finding {
	var findings []finding.Finding
	for _, e := range pkg.Entries {
		for _, p := range e.SignatureProblems {
			f := finding.About(ruleOf(p.Code), e, "%s", word(e, p))
			if p.Code == entry.UnnamedParameter {
				f.Pos = p.Pos
			}
			f.Fatal = true // a function that cannot be called has no true schema
			findings = append(findings, f)
		}
	}
	return findings
}

func ruleOf(code entry.SignatureCode) *rule.Rule {
	switch code {
	case entry.Generic, entry.Uncallable:
		return rule.SignatureFunction
	case entry.UnnamedParameter, entry.InputNotObject, entry.InputNotReceived:
		return rule.SignatureInput
	default:
		return rule.SignatureResult
	}
}

func word(e *entry.Entry, p entry.SignatureProblem) string {
	const holders = "of that type, or of any, map[string]any or json.RawMessage"
	switch p.Code {
	case entry.Generic:
		return "is generic, so it has no one schema; mark a function that calls it with concrete types"
	case entry.Uncallable:
		return fmt.Sprintf("is on func %s, which nothing can call; mark another function", e.Func.Name())
	case entry.UnnamedParameter:
		return fmt.Sprintf("has no name for its argument %d, of type %s, so no property can stand for it; name the parameter", p.Index+1, typeref.String(p.Type))
	case entry.InputNotObject:
		return fmt.Sprintf("has input=%s, but arguments are always an object; use a struct or a map with string keys", typeref.String(p.Type))
	case entry.InputNotReceived:
		return fmt.Sprintf("has input=%s, which the function cannot receive; give it one parameter %s", typeref.String(p.Type), holders)
	case entry.OutputNotReturned:
		return fmt.Sprintf("has output=%s, which the function cannot return; give it one result %s", typeref.String(p.Type), holders)
	case entry.ErrorNotLast:
		return "returns an error that is not its last result, where it would be encoded as {}; return one error, last"
	case entry.ResultNotJSON:
		return fmt.Sprintf("returns %s, which has no JSON form; return a value, a <-chan T, an iter.Seq[T] or an iter.Seq2[T, error]", typeref.String(p.Type))
	case entry.PromptResult:
		return "does not return its messages; return a string or a []registry.Message, and perhaps an error"
	case entry.ResourceResult:
		return "does not return its content; return a string, a []byte, a registry.Blob or a value for JSON"
	case entry.UnnamedResults:
		return "has several results, not all of them named, so they cannot be the properties of an object; name them, or return a struct"
	}
	return ""
}

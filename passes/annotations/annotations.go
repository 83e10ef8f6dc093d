package annotations

import (
	_ "embed"
	"go/ast"
	"go/types"
	"regexp"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/astutil"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/gosrc/source"
	"github.com/toolvet/toolvet/passes/export"
	"github.com/toolvet/toolvet/passes/internal/check"
)

//go:embed doc.go
var doc string

// Analyzer is the annotations check.
var Analyzer = check.Once[tag]("annotations", doc, export.Analyzer, find)

// The options of mcp-go that set the two hints.
const (
	readOnlyOption    = "WithReadOnlyHintAnnotation"
	destructiveOption = "WithDestructiveHintAnnotation"
)

var (
	readingName = regexp.MustCompile(`(^|[_.-])(get|list|search|read|find|describe|show|fetch|view|count|lookup)([_.-]|$)|^(get|list|search|read|find|describe)[A-Z]`)
	writingName = regexp.MustCompile(`(?i)(^|[_.-])(add|create|update|delete|remove|set|write|mark|replace|and|or|clear|edit)([_.-]|$)`)
)

func find(pass *analysis.Pass, pkg *fragment.Package) []finding.Finding {
	var findings []finding.Finding
	for _, e := range pkg.Entries {
		if e.Annotations == nil || e.Reason != "" {
			continue
		}
		readOnly, destructive := isSet(e.Annotations.ReadOnlyHint), isSet(e.Annotations.DestructiveHint)
		switch {
		case e.Foreign || e.Marked() || !destructive || !e.Known("annotations"): // the marker check refuses both hints in a directive
		case readOnly:
			findings = append(findings, bothHints(pass, e).Once(e.Key+" has both hints"))
		case e.Source.Framework == "mcp-go" && readingName.MatchString(e.Name) && !writingName.MatchString(e.Name) && keepsDefault(pass, e):
			f := finding.About(e, "is named like a read but keeps mcp-go's destructive default, so clients ask before each call; add %s(true) and %s(false)",
				readOnlyOption, destructiveOption)
			findings = append(findings, f.As(finding.Note))
		}
		if e.Handling != nil && e.Handling.Mutation != nil && !e.Dead {
			m := e.Handling.Mutation
			f := finding.About(e, "is marked read-only, but each call that succeeds %s, by way of %s, so clients let it act without asking; remove the hint",
				m.What, strings.Join(m.Path, " -> "))
			findings = append(findings, f.At(m.Spot).Once(e.Name))
		}
	}
	return findings
}

func isSet(hint *bool) bool { return hint != nil && *hint }

func bothHints(pass *analysis.Pass, e *entry.Entry) finding.Finding {
	const fault = "is both read-only and destructive, so a client may take it for either"
	option := options(pass, e)[readOnlyOption]
	if e.Source.Framework != "mcp-go" || !keepsDefault(pass, e) {
		return finding.About(e, "%s; keep one hint", fault)
	}
	f := finding.About(e, "%s; mcp-go's tools are destructive by default, so add %s(false)", fault, destructiveOption)
	if option == nil {
		return f
	}
	// The new option is laid out as the old one is.
	separator := " "
	if position := pass.Fset.Position(option.Pos()); position.Line != pass.Fset.Position(e.Pos).Line {
		separator = "\n" + strings.Repeat("\t", position.Column-1)
	}
	added := strings.TrimSuffix(types.ExprString(option.Fun), readOnlyOption) + destructiveOption + "(false)"
	f.Fix = finding.Replace("say that it is not destructive", option.End(), option.End(), ","+separator+added)
	return f.At(entry.Spot{Pos: option.Pos()})
}

// keepsDefault reports whether the call that names a tool has no option that sets the destructive hint.
func keepsDefault(pass *analysis.Pass, e *entry.Entry) bool {
	given := options(pass, e)
	return given[destructiveOption] == nil && given["WithToolAnnotation"] == nil
}

// options returns, by name, the library's options in the call that names a tool.
func options(pass *analysis.Pass, e *entry.Entry) map[string]*ast.CallExpr {
	file := source.FileOf(pass, e.Pos)
	if file == nil {
		return nil
	}
	given := make(map[string]*ast.CallExpr)
	path, _ := astutil.PathEnclosingInterval(file, e.Pos, e.Pos)
	for _, n := range path {
		call, ok := n.(*ast.CallExpr)
		if !ok {
			continue
		}
		for _, arg := range call.Args {
			if option, ok := arg.(*ast.CallExpr); ok {
				if fn := typeutil.StaticCallee(pass.TypesInfo, option); fn != nil && fn.Pkg() != pass.Pkg {
					given[fn.Name()] = option
				}
			}
		}
		break
	}
	return given
}

// tag sets this check's facts apart from those of the others.
type tag struct{}

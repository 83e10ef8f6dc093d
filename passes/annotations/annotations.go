package annotations

import (
	_ "embed"
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/astutil"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/effect"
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
	// changingName matches a name that starts with a verb of change, and onlyPlans one that goes on to say that nothing is changed.
	changingName = regexp.MustCompile(`^(create|delete|remove|update|write|drop|destroy|insert|modify|edit|rename|move|purge)([_.-]|[A-Z]|$)`)
	onlyPlans    = regexp.MustCompile(`(?i)preview|plan|dry|check|status|history|link|url|query|draft`)
)

func find(pass *analysis.Pass, pkg *fragment.Package) []finding.Finding {
	var findings []finding.Finding
	for _, e := range pkg.Entries {
		if e.Annotations == nil || e.Reason != "" || e.Kind.HasURI() {
			continue
		}
		readOnly, destructive := isSet(e.Annotations.ReadOnlyHint), isSet(e.Annotations.DestructiveHint)
		switch {
		case e.Foreign || e.Marked() || !destructive || !e.Known("annotations"): // the marker check refuses both hints in a directive
		case readOnly:
			findings = append(findings, bothHints(pass, e).Once(e.Key+" has both hints"))
		case e.Source.Framework == "mcp-go" && readingName.MatchString(e.Name) && !writingName.MatchString(e.Name) && keepsDefault(pass, e):
			f := finding.About(rule.HintsMissing, e, "is named like a read but keeps mcp-go's destructive default, so clients ask before each call; add %s(true) and %s(false)",
				readOnlyOption, destructiveOption)
			f.Fix = addHints(pass, e)
			findings = append(findings, f.As(rule.Note))
		}
		isSeenToChange := e.Handling != nil && e.Handling.Mutation != nil && !e.Dead
		if verb := changingName.FindStringSubmatch(e.Name); verb != nil && readOnly && !e.Foreign && !isSeenToChange && !onlyPlans.MatchString(e.Name) {
			findings = append(findings, finding.About(rule.HintsName, e, "is marked read-only, but its name starts with %q, so clients may let it act without asking; remove the hint, or rename it", verb[1]))
		}
		if isSeenToChange {
			m := e.Handling.Mutation
			f := finding.About(rule.HintsWrites, e, "is marked read-only, but each call that succeeds %s, by way of %s, so clients let it act without asking; remove the hint",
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
		return finding.About(rule.HintsContradict, e, "%s; keep one hint", fault)
	}
	f := finding.About(rule.HintsContradict, e, "%s; mcp-go's tools are destructive by default, so add %s(false)", fault, destructiveOption)
	if option == nil {
		return f
	}
	added := strings.TrimSuffix(types.ExprString(option.Fun), readOnlyOption) + destructiveOption + "(false)"
	f.Fix = finding.Replace("say that it is not destructive", option.End(), option.End(), ","+separatorBefore(pass, e, option)+added)
	return f.At(entry.Spot{Pos: option.Pos()})
}

// addHints returns the fix that marks a tool as one that only reads. It is nil if the handler is not read, or may do more than that.
// The hints let a client call the tool unasked, so a name is not evidence enough.
func addHints(pass *analysis.Pass, e *entry.Entry) *analysis.SuggestedFix {
	call := namingCall(pass, e)
	if call == nil || call.Ellipsis.IsValid() || options(pass, e)[readOnlyOption] != nil || e.Footprint == nil {
		return nil
	}
	mayChange := func(a entry.Action) bool { return a.Kind == effect.WritesFile || a.Kind == effect.Command }
	qualifier, isConstructor := strings.CutSuffix(types.ExprString(call.Fun), "NewTool")
	fn := typeutil.StaticCallee(pass.TypesInfo, call)
	if !isConstructor || fn == nil || fn.Pkg().Scope().Lookup(readOnlyOption) == nil || slices.ContainsFunc(e.Footprint.Actions, mayChange) {
		return nil
	}
	last := call.Args[len(call.Args)-1]
	separator := "," + separatorBefore(pass, e, last)
	text := separator + qualifier + readOnlyOption + "(true)" + separator + qualifier + destructiveOption + "(false)"
	return finding.Replace("say that it only reads", last.End(), last.End(), text)
}

// separatorBefore returns the white space that lays a new option out as an old one is.
func separatorBefore(pass *analysis.Pass, e *entry.Entry, option ast.Expr) string {
	position := pass.Fset.Position(option.Pos())
	if position.Line == pass.Fset.Position(e.Pos).Line {
		return " "
	}
	return "\n" + strings.Repeat("\t", position.Column-1)
}

// keepsDefault reports whether the call that names a tool has no option that sets the destructive hint.
func keepsDefault(pass *analysis.Pass, e *entry.Entry) bool {
	given := options(pass, e)
	return given[destructiveOption] == nil && given["WithToolAnnotation"] == nil
}

// options returns, by name, the library's options in the call that names a tool.
func options(pass *analysis.Pass, e *entry.Entry) map[string]*ast.CallExpr {
	call := namingCall(pass, e)
	if call == nil {
		return nil
	}
	given := make(map[string]*ast.CallExpr)
	for _, arg := range call.Args {
		if option, ok := arg.(*ast.CallExpr); ok {
			if fn := typeutil.StaticCallee(pass.TypesInfo, option); fn != nil && fn.Pkg() != pass.Pkg {
				given[fn.Name()] = option
			}
		}
	}
	return given
}

// namingCall returns the innermost call around a tool's name, or nil.
func namingCall(pass *analysis.Pass, e *entry.Entry) *ast.CallExpr {
	file := source.FileOf(pass, e.Pos)
	if file == nil {
		return nil
	}
	path, _ := astutil.PathEnclosingInterval(file, e.Pos, e.Pos)
	for _, n := range path {
		if call, ok := n.(*ast.CallExpr); ok {
			return call
		}
	}
	return nil
}

// tag sets this check's facts apart from those of the others.
type tag struct{}

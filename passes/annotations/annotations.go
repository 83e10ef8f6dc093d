package annotations

import (
	_ "embed"
	"go/ast"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/passes/export"
	"github.com/toolvet/toolvet/passes/internal/check"
)

//go:embed doc.go
var doc string

// Analyzer is the annotations check.
var Analyzer = check.OnCalls[tag]("annotations", doc, export.Analyzer, check.IfArgumentsAreRead, find)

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

func isNamedLikeRead(name string) bool {
	return readingName.MatchString(name) && !writingName.MatchString(name)
}

func find(c *check.Calls) []finding.Finding {
	findings := c.Apply(writes)
	var unhinted, leftDestructive []*entry.Entry
	for _, e := range c.Entries {
		if e.Kind != kinds.Tool || e.Reason != "" || e.Foreign || !e.Known("annotations") {
			continue
		}
		if hasNoHints(c.Pass, e) && !e.Dead {
			unhinted = append(unhinted, e)
		}
		if !e.ReadOnly() {
			continue
		}
		switch {
		case !isSet(e.Annotations.DestructiveHint) || e.Marked(): // the marker check refuses both hints in a directive
		case e.Source.Framework == "mcp-go" && keepsDefault(c.Pass, e):
			leftDestructive = append(leftDestructive, e)
		default:
			findings = append(findings, finding.About(rule.HintsContradict, e, "%s; keep one hint", bothHints).Once(e.Key))
		}
		// A name is evidence only while the effects are not all known, and they have shown nothing.
		isReported := slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Rule == rule.HintsWrites && f.IsAbout(e) })
		if verb := changingName.FindStringSubmatch(e.Name); verb != nil && !isReported && !onlyReads(e.Behaviour) {
			f := finding.About(rule.HintsName, e,
				"is marked read-only, but its name starts with %q, so clients may let it act without asking; remove the hint, or rename it", verb[1])
			if onlyPlans.MatchString(e.Name) {
				f = f.As(rule.Note)
			}
			findings = append(findings, f)
		}
	}
	return slices.Concat(findings, destructiveByDefault(c.Pass, leftDestructive), missingHints(c.Pass, unhinted))
}

// hasNoHints reports whether an MCP tool says neither that it only reads nor whether it destroys. mcp-go fills in the worst for such a tool.
func hasNoHints(pass *analysis.Pass, e *entry.Entry) bool {
	if !e.MCP || e.ReadOnly() {
		return false
	}
	if e.Source.Framework == "mcp-go" && e.Annotations != nil && isSet(e.Annotations.DestructiveHint) {
		return namingCall(pass, e) != nil && keepsDefault(pass, e) && options(pass, e)[readOnlyOption] == nil
	}
	return e.Annotations == nil || e.Annotations.ReadOnlyHint == nil && e.Annotations.DestructiveHint == nil
}

// missingHints returns the one note for the tools of the package that have no hints. Its fix marks those that are known only to read.
func missingHints(pass *analysis.Pass, entries []*entry.Entry) []finding.Finding {
	entries = slices.DeleteFunc(entries, func(e *entry.Entry) bool { return e.Source.Package != pass.Pkg.Path() })
	if len(entries) == 0 {
		return nil
	}
	slices.SortStableFunc(entries, func(a, b *entry.Entry) int { return a.Place().Compare(b.Place()) })
	// One call may make several tools, each with a handler of its own.
	names, calls, mayChange := make(map[string]bool), make([]*ast.CallExpr, len(entries)), make(map[*ast.CallExpr]bool)
	for i, e := range entries {
		names[e.Name], calls[i] = true, namingCall(pass, e)
		mayChange[calls[i]] = mayChange[calls[i]] || !onlyReads(e.Behaviour)
	}
	var edits []analysis.TextEdit
	for i, e := range entries {
		isFirst := i == 0 || calls[i-1] != calls[i] || calls[i] == nil && entries[i-1].Pos != e.Pos
		if isFirst && !mayChange[calls[i]] {
			edits = append(edits, addHints(pass, e)...)
		}
	}
	others := ""
	if len(names) > 1 {
		others = ", nor have others of this package"
	}
	f := finding.About(rule.HintsMissing, entries[0],
		"has no hints%s, so clients take it for destructive and ask before each call; say which tools only read", others)
	if edits != nil {
		f.Fix = &analysis.SuggestedFix{Message: "mark the tools that only read", TextEdits: edits}
	}
	return []finding.Finding{f.AlsoAbout(entries...).Once("in " + pass.Pkg.Path())}
}

func isSet(hint *bool) bool { return hint != nil && *hint }

// MCP says that the second hint then means nothing, but Codex looks at it first, and asks the user before each call.
const bothHints = "is both read-only and destructive, so a client may ask before each call"

// destructiveByDefault returns one finding for the read-only tools of each package that keep mcp-go's default for the destructive hint.
// Its fix is safe because it only says again what the author's read-only hint says.
func destructiveByDefault(pass *analysis.Pass, entries []*entry.Entry) (findings []finding.Finding) {
	slices.SortStableFunc(entries, func(a, b *entry.Entry) int { return a.Place().Compare(b.Place()) })
	byPackage := make(map[string][]*entry.Entry)
	for _, e := range entries {
		byPackage[e.Source.Package] = append(byPackage[e.Source.Package], e)
	}
	for _, path := range slices.Sorted(maps.Keys(byPackage)) {
		group, others := byPackage[path], ""
		if slices.ContainsFunc(group, func(e *entry.Entry) bool { return e.Name != group[0].Name }) {
			others = " here and to the package's other read-only tools"
		}
		f := finding.About(rule.HintsContradict, group[0],
			"%s; mcp-go's tools are destructive by default, so add %s(false)%s", bothHints, destructiveOption, others)
		var edits []analysis.TextEdit
		for _, e := range group {
			option := options(pass, e)[readOnlyOption]
			if option == nil || slices.ContainsFunc(edits, func(edit analysis.TextEdit) bool { return edit.Pos == option.End() }) {
				continue
			}
			added := strings.TrimSuffix(types.ExprString(option.Fun), readOnlyOption) + destructiveOption + "(false)"
			edits = append(edits, analysis.TextEdit{Pos: option.End(), End: option.End(), NewText: []byte("," + separatorBefore(pass, e.Pos, option) + added)})
			if e == group[0] {
				f = f.At(entry.Spot{Pos: option.Pos()})
			}
		}
		if edits != nil {
			f.Fix = &analysis.SuggestedFix{Message: "say that it is not destructive", TextEdits: edits}
		}
		findings = append(findings, f.AlsoAbout(group...).Once("destructive in "+path))
	}
	return findings
}

// tag sets this check's facts apart from those of the others.
type tag struct{}

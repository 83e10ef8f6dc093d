package handler

import (
	_ "embed"
	"fmt"
	"slices"
	"strconv"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/jsontree"
	"github.com/toolvet/toolvet/internal/uri"
	"github.com/toolvet/toolvet/passes/export"
	"github.com/toolvet/toolvet/passes/internal/check"
)

//go:embed doc.go
var doc string

// Analyzer is the handler check.
var Analyzer = check.Once[tag]("handler", doc, export.Analyzer, find)

func find(pass *analysis.Pass, pkg *fragment.Package) []finding.Finding {
	stubs := stubsIn(pass, pkg)
	findings := unusedParameters(pass, pkg, stubs)
	others := survey(pkg.Entries)
	for _, e := range pkg.Entries {
		if e.Handling == nil || e.Dead || stubs[e.Func] {
			continue
		}
		for _, p := range e.Handling.Problems {
			text, level := word(e, p)
			if text == "" || others.excuse(e, p) {
				continue
			}
			f := finding.About(ruleOf(p.Code), e, "%s", text).At(p.Spot).On(strconv.Quote(p.Key))
			switch field := e.Input.FieldAt(p.Key); {
			case p.Code == entry.NeverRead && e.Kind != kinds.Tool && !e.Marked():
			case p.Code == entry.NeverRead:
				f = aboutArgument(e, p.Key, text)
			case p.Code == entry.NoEffect && field != nil:
				f = finding.AboutField(rule.HandlerUnread, e, field, "%s, so the model's value is ignored; use it, or remove it", noEffect(p))
			}
			// A marked function may be registered too, and a tool may be evaluated from several roots.
			findings = append(findings, f.As(level).Once(fmt.Sprintln(e.ID(), p.Code, p.Key)))
		}
	}
	return findings
}

// aboutArgument returns a finding at the field or option that declares an argument.
func aboutArgument(e *entry.Entry, key, text string) finding.Finding {
	if f := e.Input.FieldAt(key); f != nil {
		return finding.AboutField(rule.HandlerUnread, e, f, "%s", text)
	}
	return finding.AboutProperty(rule.HandlerUnread, e, key, text)
}

// neighbours is what the tools of a package say about one another.
type neighbours struct {
	// declaredReads has each read of an argument that its own tool declares.
	declaredReads map[entry.Read]bool
	// declared has the properties of each tool, in any of its variants.
	declared map[[2]string]bool
	// completable has the arguments of all prompts and templates. It is nil if some may be out of sight.
	completable map[string]bool
}

func survey(entries []*entry.Entry) *neighbours {
	n := &neighbours{make(map[entry.Read]bool), make(map[[2]string]bool), make(map[string]bool)}
	isWhole := !slices.ContainsFunc(entries, func(e *entry.Entry) bool { return e.Reason != "" || !e.Known("arguments") })
	for _, e := range entries {
		for _, name := range properties(e) {
			n.completable[name] = n.completable[name] || e.Kind != kinds.Tool
			n.declared[[2]string{e.ID(), name}] = true
		}
		if e.Handling == nil {
			continue
		}
		for _, read := range e.Handling.Reads {
			n.declaredReads[read] = true
		}
	}
	if !isWhole {
		n.completable = nil
	}
	return n
}

// excuse reports whether the other tools show that a problem is none.
func (n *neighbours) excuse(e *entry.Entry, p entry.HandlerProblem) bool {
	if e.Kind == kinds.Completion && (p.Code == entry.Undeclared || p.Code == entry.UndeclaredNeeded) {
		return !e.FromMain || n.completable == nil || n.completable[p.Key]
	}
	switch p.Code {
	case entry.Undeclared:
		// Shared code may read what only some of its tools declare. The tools of other packages are not in sight.
		shared := n.declaredReads[entry.Read{Key: p.Key, Place: p.Place}] || p.Elsewhere
		return n.declared[[2]string{e.ID(), p.Key}] || shared && nearestUnread(e, p.Key) == ""
	case entry.UndeclaredNeeded:
		return n.declared[[2]string{e.ID(), p.Key}]
	default:
		return false
	}
}

func properties(e *entry.Entry) (names []string) {
	for _, a := range e.Arguments {
		names = append(names, a.Name)
	}
	for _, v := range uri.Variables(e.URITemplate) {
		names = append(names, v.Name)
	}
	for _, m := range jsontree.FromRaw(e.InputSchema).Get("properties").Pairs() {
		names = append(names, m.Key)
	}
	return names
}

// tag sets this check's facts apart from those of the others.
type tag struct{}

package handler

import (
	_ "embed"
	"fmt"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/jsontree"
	"github.com/toolvet/toolvet/internal/schema"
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
			if others.excuse(e, p) {
				continue
			}
			text, level := word(e, p)
			f := finding.About(e, "%s", text).At(p.Spot)
			if p.Code == entry.NeverRead {
				f = aboutArgument(e, p.Key, text)
			}
			// A marked function may be registered too, and a tool may be evaluated from several roots.
			findings = append(findings, f.As(level).Once(fmt.Sprint(e.Name, p.Code, p.Key)))
		}
	}
	return findings
}

// aboutArgument returns a finding at the field or option that declares an argument.
func aboutArgument(e *entry.Entry, key, text string) finding.Finding {
	if e.Input != nil {
		if i := slices.IndexFunc(e.Input.Fields, func(f *schema.Field) bool { return f.Parent == nil && f.Name == key }); i >= 0 {
			return finding.AboutField(e, e.Input.Fields[i], "%s", text)
		}
	}
	return finding.AboutProperty(e, key, text)
}

// neighbours is what the tools of a package say about one another.
type neighbours struct {
	// declaredReads has each read of an argument that its own tool declares.
	declaredReads map[entry.Read]bool
	// declared has the properties of each tool, in any of its variants.
	declared map[[2]string]bool
	// unread counts the tools that never read each property, and judged those that were traced.
	unread map[string]int
	judged map[string]bool
}

func survey(entries []*entry.Entry) *neighbours {
	n := &neighbours{make(map[entry.Read]bool), make(map[[2]string]bool), make(map[string]int), make(map[string]bool)}
	for _, e := range entries {
		for _, name := range properties(e) {
			n.declared[[2]string{e.Name, name}] = true
		}
		if e.Handling == nil {
			continue
		}
		for _, read := range e.Handling.Reads {
			n.declaredReads[read] = true
		}
		for _, p := range e.Handling.Problems {
			if p.Code == entry.NeverRead && !n.judged[e.Name] {
				n.unread[p.Key]++
			}
		}
		n.judged[e.Name] = true
	}
	return n
}

// excuse reports whether the other tools show that a problem is none.
func (n *neighbours) excuse(e *entry.Entry, p entry.HandlerProblem) bool {
	switch p.Code {
	case entry.Undeclared:
		// Shared code may read what only some of its tools declare. The tools of other packages are not in sight.
		shared := n.declaredReads[entry.Read{Key: p.Key, Place: p.Place}] || p.Elsewhere
		return n.declared[[2]string{e.Name, p.Key}] || shared && nearestUnread(e, p.Key) == ""
	case entry.UndeclaredNeeded:
		return n.declared[[2]string{e.Name, p.Key}]
	case entry.NeverRead:
		// What every tool declares and none reads is for middleware that is out of sight.
		return e.MCP && len(n.judged) > 1 && n.unread[p.Key] == len(n.judged)
	default:
		return false
	}
}

func properties(e *entry.Entry) (names []string) {
	for _, m := range jsontree.FromRaw(e.InputSchema).Get("properties").Pairs() {
		names = append(names, m.Key)
	}
	return names
}

// tag sets this check's facts apart from those of the others.
type tag struct{}

package graph

import (
	"cmp"
	_ "embed"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/manifest"
	"github.com/toolvet/toolvet/passes/export"
	"github.com/toolvet/toolvet/passes/internal/check"
)

//go:embed doc.go
var doc string

// Analyzer is the graph check.
var Analyzer = check.Once[tag]("graph", doc, export.Analyzer, find)

func find(_ *analysis.Pass, pkg *fragment.Package) []finding.Finding {
	findings := slices.Clone(pkg.UnknownNodes)
	for _, e := range pkg.Entries {
		if e.Kind == kinds.Graph && !e.Incomplete && e.Known("nodes") && e.Known("edges") {
			g := &graph{Entry: e, pkg: pkg}
			if g.checkNodes() {
				g.checkPaths()
			}
			g.checkEdges()
			findings = append(findings, g.findings...)
		}
	}
	return findings
}

type graph struct {
	*entry.Entry

	pkg      *fragment.Package
	findings []finding.Finding
}

// report places a finding at the i'th edge, if the edges have places.
func (g *graph) report(r *rule.Rule, i int, subject, format string, args ...any) {
	f := finding.About(r, g.Entry, format, args...)
	if subject != "" {
		f.Subject = strconv.Quote(subject)
	}
	if i >= 0 && i < len(g.EdgesPos) {
		f.Pos = g.EdgesPos[i]
	}
	g.findings = append(g.findings, f)
}

// checkNodes reports whether each edge joins two nodes. If not, the paths say nothing.
func (g *graph) checkNodes() bool {
	whole := true
	for i, edge := range g.Edges {
		for _, id := range []string{edge.Source, edge.Target} {
			if slices.ContainsFunc(g.Nodes, func(n manifest.Node) bool { return n.ID == id }) {
				continue
			}
			whole = false
			if !g.Marked() { // those of a marked graph are reported as its names are resolved
				g.report(rule.GraphEdge, i, id, "has an edge with the unknown node %q, so it does not compile; add the node, or correct the name", id)
			}
		}
		if edge.Source == manifest.End || edge.Target == manifest.Start {
			g.report(rule.GraphEdge, i, "", "has an edge that leaves the end or enters the start; reverse it, or remove it")
			whole = false
		}
	}
	return whole
}

func (g *graph) checkPaths() {
	fromStart, toEnd := g.reach(manifest.Start, false), g.reach(manifest.End, true)
	if !fromStart[manifest.End] {
		g.report(rule.GraphPath, -1, "", "has no way from %s to %s, so it never finishes; add the missing edge", manifest.Start, manifest.End)
	}
	for _, node := range g.Nodes {
		at := slices.IndexFunc(g.Edges, func(e manifest.Edge) bool { return e.Source == node.ID || e.Target == node.ID })
		switch {
		case node.ID == manifest.End:
		case !fromStart[node.ID]:
			g.report(rule.GraphPath, at, node.ID, "cannot reach node %q from %s, so it never runs; add an edge to it, or remove it", node.ID, manifest.Start)
		case !toEnd[node.ID] && fromStart[manifest.End] && g.Marked(): // in eino, a node may run for its effects alone
			g.report(rule.GraphPath, at, node.ID, "has no way from node %q to %s; add an edge from it", node.ID, manifest.End)
		}
	}
}

// reach returns the nodes that can be reached from one, along the edges or against them.
func (g *graph) reach(id string, backward bool) map[string]bool {
	reached := map[string]bool{id: true}
	for queue := []string{id}; len(queue) > 0; queue = queue[1:] {
		for _, edge := range g.Edges {
			from, to := edge.Source, edge.Target
			if backward {
				from, to = to, from
			}
			if from == queue[0] && !reached[to] {
				reached[to], queue = true, append(queue, to)
			}
		}
	}
	return reached
}

// checkEdges checks the data that flows along the edges of a marked graph. Eino checks that of its own.
func (g *graph) checkEdges() {
	if !g.Marked() {
		return
	}
	state := jsontree.FromRaw(g.StateSchema)
	for i, edge := range g.Edges {
		supply, known := g.schemaOf(edge.Source, true)
		demand, _ := g.schemaOf(edge.Target, false)
		if !known || isOpen(supply) || isOpen(state) {
			continue
		}
		for _, name := range demand.Get("required").StringItems() {
			have, want, shared := supply.Get("properties").Get(name), demand.Get("properties").Get(name), state.Get("properties").Get(name)
			switch fromEdge, fromState := compare(have, want, name), compare(shared, want, name); {
			case fromEdge == nil || fromState == nil:
			case have == nil && shared != nil:
				g.report(rule.GraphTypes, i, fromState.path, "has the state property %q as %s, but %s needs %s; make the types agree", fromState.path, fromState.have, edge.Target, fromState.want)
			case have == nil && !supply.HasType("object") && len(demand.Get("required").Elems()) == 1 && compare(supply, want, name) == nil:
				// A lone value serves a lone parameter.
			case fromEdge.have == nothing:
				g.report(rule.GraphTypes, i, fromEdge.path, "has an edge from %s, which does not supply %q, to %s, which requires it; add it to the output, or to the graph's state=", edge.Source, fromEdge.path, edge.Target)
			default:
				g.report(rule.GraphTypes, i, fromEdge.path, "has an edge from %s, which supplies %q as %s, to %s, which needs %s; make the types agree", edge.Source, fromEdge.path, fromEdge.have, edge.Target, fromEdge.want)
			}
		}
	}
}

// schemaOf returns the schema of what a node gives or takes, and whether it is known.
func (g *graph) schemaOf(id string, gives bool) (*jsontree.Value, bool) {
	node := &g.Entry.Entry
	if id == manifest.Start || id == manifest.End {
		gives = !gives // the start gives what the graph takes, and the end takes what it gives
	} else if record := g.pkg.Nodes[id]; record == nil {
		return nil, false
	} else if node, _ = record.Decode(); node == nil {
		return nil, false
	}
	raw, key := node.InputSchema, "input_schema"
	if gives {
		raw, key = node.OutputSchema, "output_schema"
	}
	s := jsontree.FromRaw(raw)
	if ref := s.NonNull().Get("$ref").Str(); ref != "" {
		s = s.Resolve(ref)
	}
	// A graph with no input of its own leaves unsaid what its first nodes get.
	unsaid := id == manifest.Start && len(s.Get("properties").Pairs()) == 0
	return s.NonNull(), !unsaid && !slices.Contains(node.Unresolved, key)
}

// isOpen reports whether a value with the schema may have any property at all.
func isOpen(s *jsontree.Value) bool {
	return s != nil && (len(s.Types()) == 0 || s.HasType("object") && !s.Get("additionalProperties").IsFalse())
}

// A mismatch is a part of a value that a node requires, and that is absent or of another type.
type mismatch struct{ path, have, want string }

const nothing = "nothing"

// compare returns the first reason why no value with one schema can serve for another, or nil. It stops at references.
func compare(have, want *jsontree.Value, path string) *mismatch {
	have, want = have.NonNull(), want.NonNull()
	from, to := have.Types(), want.Types()
	switch {
	case have == nil:
		return &mismatch{path, nothing, cmp.Or(strings.Join(to, " or "), "a value")}
	case len(from) == 0 || len(to) == 0:
		return nil
	case !slices.ContainsFunc(from, func(name string) bool { return want.HasType(name) || name == "integer" && want.HasType("number") }):
		return &mismatch{path, strings.Join(from, " or "), strings.Join(to, " or ")}
	case have.Get("items") != nil:
		return compare(have.Get("items"), want.Get("items"), path+"[]")
	case isOpen(have):
		return nil
	}
	for _, name := range want.Get("required").StringItems() {
		if m := compare(have.Get("properties").Get(name), want.Get("properties").Get(name), jsontree.JoinPath(path, name)); m != nil {
			return m
		}
	}
	return nil
}

// tag sets this check's facts apart from those of the others.
type tag struct{}

package export

import (
	"go/token"
	"maps"
	"slices"
	"strconv"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/support/spell"
	"github.com/toolvet/toolvet/manifest"
)

const outOfSight = "; declare it in this package or in one that it imports"

// link resolves the names in the tools= and edge directives of a package.
func link(pkg *fragment.Package) error {
	if !slices.ContainsFunc(pkg.Entries, func(e *entry.Entry) bool { return e.Marked() && (e.Tools != nil || e.Kind == kinds.Graph) }) {
		return nil
	}
	visible, err := visibleRecords(pkg)
	if err != nil {
		return err
	}
	names := slices.Sorted(maps.Keys(visible))
	// There is no fix, since the one that is meant may be out of sight.
	hints := 0
	report := func(r *rule.Rule, e *entry.Entry, list *[]finding.Finding, pos token.Pos, text, name string) {
		// Each hint goes through all the names, and nobody reads hundreds of them.
		const maxHints = 50
		hint := outOfSight
		hints++
		if hints <= maxHints {
			hint = spell.Hint(name, names, outOfSight)
		}
		f := finding.About(r, e, "%s %q%s", text, name, hint).On(strconv.Quote(name))
		f.Pos, f.Fatal = pos, true
		*list = append(*list, f)
	}
	pkg.MarkerFindings = slices.Clip(pkg.MarkerFindings)

	pkg.Nodes, pkg.Entries = visible, slices.Clone(pkg.Entries)
	for i, e := range pkg.Entries {
		if !e.Marked() {
			continue
		}
		for j, name := range e.Tools {
			if visible[name] == nil {
				report(rule.MarkerInvalid, e, &pkg.MarkerFindings, e.ToolsPos[j], "uses the unknown tool", name)
			}
		}
		if e.Kind != kinds.Graph {
			continue
		}
		graph := *e // the result of another pass is not ours to change
		graph.Nodes = []manifest.Node{{ID: manifest.Start, Kind: "start"}}
		seen := map[string]bool{manifest.Start: true, manifest.End: true}
		for j, edge := range e.Edges {
			for _, id := range []string{edge.Source, edge.Target} {
				switch {
				case seen[id]:
				case visible[id] == nil:
					report(rule.GraphEdge, e, &pkg.UnknownNodes, e.EdgesPos[j], "has an edge with the unknown node", id)
				default:
					seen[id] = true
					graph.Nodes = append(graph.Nodes, manifest.Node{ID: id, Kind: string(visible[id].Kind)})
				}
			}
		}
		graph.Nodes = append(graph.Nodes, manifest.Node{ID: manifest.End, Kind: "end"})
		pkg.Entries[i] = &graph
	}
	return nil
}

// visibleRecords returns, by name, the entries of the package and of all that it imports. Its own come first.
func visibleRecords(pkg *fragment.Package) (map[string]*fragment.Record, error) {
	visible := make(map[string]*fragment.Record)
	add := func(r *fragment.Record) {
		if visible[r.Name] == nil && r.Name != "" && r.Kind.IsCallable() {
			visible[r.Name] = r
		}
	}
	for _, e := range pkg.Entries {
		r, err := fragment.NewRecord(e)
		if err != nil {
			return nil, err
		}
		add(r)
	}
	for _, path := range slices.Sorted(maps.Keys(pkg.Imports)) {
		for _, f := range pkg.Imports[path] {
			for _, r := range f.Records {
				add(r)
			}
		}
	}
	return visible, nil
}

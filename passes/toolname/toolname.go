package toolname

import (
	"cmp"
	_ "embed"
	"maps"
	"slices"
	"strconv"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/gosrc/source"
	"github.com/toolvet/toolvet/internal/output/provider"
	"github.com/toolvet/toolvet/passes/export"
	"github.com/toolvet/toolvet/passes/internal/check"
)

//go:embed doc.go
var doc string

// Analyzer is the toolname check.
var Analyzer = check.Once[tag]("toolname", doc, export.Analyzer, find)

type identity struct {
	kind kinds.Kind
	name string
}

func find(pass *analysis.Pass, pkg *fragment.Package) []finding.Finding {
	var findings []finding.Finding
	for _, e := range pkg.Entries {
		// A framework's agents and graphs are not sent to a provider by name.
		named := e.Kind == kinds.Tool && e.Reason == "" && !e.Foreign || e.Kind == kinds.Agent && e.Marked()
		if ok, allowed := provider.CommonName(e.Name); named && !ok && (e.Name != "" || !e.Marked()) {
			findings = append(findings, finding.About(rule.NameInvalid, e, "has a name that OpenAI, Anthropic and Bedrock refuse; use %s", allowed))
		}
		if e.Overwrites != nil && !e.Kind.HasURI() { // the resource check has those
			findings = append(findings, finding.About(rule.NameDuplicate, e, "overwrites the one registered at %s, which is never served; rename or remove one", e.Overwrites.Place()))
		}
	}
	return slices.Concat(findings, ownDuplicates(pkg), importedDuplicates(pass, pkg))
}

// ownDuplicates finds the marked functions whose name is taken, here or in an import.
func ownDuplicates(pkg *fragment.Package) []finding.Finding {
	var findings []finding.Finding
	report := func(e *entry.Entry, first fragment.Place) {
		findings = append(findings, finding.New(rule.NameDuplicate, e.Pos, "%s", fragment.DuplicateMessage(e.Kind, e.ID(), first)).For(e))
	}
	own := make(map[identity]*entry.Entry)
	for _, e := range pkg.Entries {
		if id := (identity{e.Kind, e.ID()}); e.Marked() && own[id] != nil {
			report(e, own[id].Place())
		} else if e.Marked() {
			own[id] = e
		}
	}
	aliases := make(map[identity]*entry.Entry)
	for _, e := range pkg.Entries {
		for _, alias := range e.Aliases {
			id := identity{e.Kind, alias}
			if other := cmp.Or(own[id], aliases[id]); other != nil && other != e {
				f := finding.About(rule.NameDuplicate, e, "has the alias %q, which %s has taken, so the registry refuses it; remove the alias", alias, other.Label())
				findings = append(findings, f.On(strconv.Quote(alias)))
			}
			aliases[id] = e
		}
	}
	for _, f := range pkg.Inherited {
		for _, r := range f.Records {
			if !r.Marked || len(own) == 0 {
				continue
			}
			if e := own[identity{r.Kind, r.Name}]; e != nil {
				report(e, r.Place)
			}
		}
	}
	return findings
}

// importedDuplicates finds two entries of one name that first meet in this package.
func importedDuplicates(pass *analysis.Pass, pkg *fragment.Package) []finding.Finding {
	if len(pkg.Imports) < 2 {
		return nil
	}
	imports := source.Imports(pass)
	bringers := make(map[string][]string) // by package, the imports that bring it in
	for _, path := range slices.Sorted(maps.Keys(pkg.Imports)) {
		if imports[path] == nil {
			continue
		}
		for _, f := range pkg.Imports[path] {
			bringers[f.Package] = append(bringers[f.Package], path)
		}
	}
	var findings []finding.Finding
	seen := make(map[identity]*fragment.Record)
	for _, f := range pkg.Inherited {
		for _, r := range f.Records {
			id := identity{r.Kind, r.Name}
			first, paths := seen[id], bringers[f.Package]
			switch {
			case !r.Marked:
			case first == nil:
				seen[id] = r
			case !slices.ContainsFunc(bringers[first.Place.Package], func(path string) bool { return slices.Contains(paths, path) }):
				findings = append(findings, finding.New(rule.NameDuplicate, imports[paths[0]].Pos(),
					"this import brings in %s %q at %s, which has the name of the one at %s; rename one with name=", r.Kind, r.Name, r.Place, first.Place).On(strconv.Quote(r.Name)))
			}
		}
	}
	return findings
}

// tag sets this check's facts apart from those of the others.
type tag struct{}

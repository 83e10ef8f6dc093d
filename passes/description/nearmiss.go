package description

import (
	"regexp"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/jsontree"
	"github.com/toolvet/toolvet/internal/spell"
)

// identifier matches a word that is a name and not prose: one with an underscore, or with a capital inside it.
var identifier = regexp.MustCompile(`\b[a-z][a-z0-9]*(?:(?:_[a-z0-9]+)+|(?:[A-Z][a-z0-9]+)+)\b`)

// nearMisses finds the descriptions that name a tool or a parameter which is not there, when one that is nearly matches.
func nearMisses(pkg *fragment.Package) []finding.Finding {
	var tools []string
	for _, f := range append(slices.Clip(pkg.Inherited), pkg.Own) {
		for _, r := range f.Records {
			tools = append(tools, r.Name)
		}
	}
	// A word that any schema has, as a property or a value, is meant as it stands.
	isReal := make(map[string]bool)
	for _, name := range tools {
		isReal[name] = true
	}
	schemas := make(map[*entry.Entry]*jsontree.Value)
	for _, e := range pkg.Entries {
		schemas[e] = jsontree.FromRaw(e.InputSchema)
		for _, root := range []*jsontree.Value{schemas[e], jsontree.FromRaw(e.OutputSchema)} {
			root.Walk(func(_ string, at jsontree.Child) {
				for _, word := range append(at.Schema.Get("enum").StringItems(), at.Name) {
					isReal[word] = true
				}
			})
		}
	}
	var findings []finding.Finding
	for _, e := range pkg.Entries {
		if e.Foreign || e.Kind != entry.Tool || !e.Known("input_schema") {
			continue
		}
		var parameters []string
		text := e.Description
		for _, m := range schemas[e].Get("properties").Pairs() {
			parameters, text = append(parameters, m.Key), text+" "+m.Value.Get("description").Str()
		}
		for _, word := range identifier.FindAllString(text, -1) {
			if isReal[word] {
				continue
			}
			isClose := func(name string) bool { return name != e.Name && letters(name) == letters(word) || isSlip(word, name) }
			for _, names := range [][]string{parameters, tools} {
				if i := slices.IndexFunc(names, isClose); i >= 0 {
					f := finding.About(e, "has a description that names %q, which is neither a tool nor a parameter; did you mean %q?", word, names[i])
					findings = append(findings, f.As(finding.Note))
					break
				}
			}
		}
	}
	return findings
}

// isSlip is like [spell.IsSlip], for names that are long enough for one slip not to make another word.
func isSlip(word, name string) bool {
	gap := len(word) - len(name)
	return len(word) >= 8 && -1 <= gap && gap <= 1 && strings.HasPrefix(name, word[:1]) && spell.IsSlip(word, name)
}

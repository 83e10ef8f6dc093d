package description

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/internal/support/spell"
)

// identifier matches a word that is a name and not prose: one with an underscore, or with a capital inside it.
var identifier = regexp.MustCompile(`\b[a-z][a-z0-9]*(?:(?:_[a-z0-9]+)+|(?:[A-Z][a-z0-9]+)+)\b`)

// nearMisses finds the descriptions that name a tool or a parameter which is not there, when one that is nearly matches.
func nearMisses(pkg *fragment.Package) []finding.Finding {
	var findings []finding.Finding
	known := sync.OnceValue(func() *vocabulary { return newVocabulary(pkg) })
	for _, e := range pkg.Entries {
		misnamed := misnamedTools(e, known)
		for _, word := range misnamed {
			f := finding.About(rule.DescriptionUnknownTool, e, "names the tool %q, which is not there; did you mean %q?", word, known().meantTool(word))
			findings = append(findings, f.On(strconv.Quote(word)))
		}
		if e.Foreign || e.Kind != kinds.Tool || !e.Known("input_schema") {
			continue
		}
		var parameters, words []string
		texts := []string{e.Description}
		for _, m := range jsontree.FromRaw(e.InputSchema).Get("properties").Pairs() {
			parameters, texts = append(parameters, m.Key), append(texts, m.Value.Get("description").Str())
		}
		for _, text := range texts {
			words = append(words, identifier.FindAllString(text, -1)...)
		}
		for _, word := range words {
			if known().isReal[word] || slices.Contains(misnamed, word) {
				continue
			}
			if meant := cmp.Or(nearest(word, parameters), known().nearestTool(word)); meant != "" && (meant != e.Name || letters(meant) != letters(word)) {
				f := finding.About(rule.DescriptionNearMiss, e, "has a description that names %q, which is neither a tool nor a parameter; did you mean %q?", word, meant)
				findings = append(findings, f.On(strconv.Quote(word)))
			}
		}
	}
	return findings
}

// misnamedTools returns the words that an entry calls tools, and that are a slip away from one.
// Only a command, or the function that makes a server, has all the tools of that server in sight.
func misnamedTools(e *entry.Entry, known func() *vocabulary) []string {
	seesAllTools := e.FromMain || e.Kind == kinds.Server || e.Marked() && e.Kind != kinds.Tool
	if e.Foreign || !seesAllTools {
		return nil
	}
	words := entry.ToolsNamedIn(e.Description + "\n" + e.Instructions)
	if e.Behaviour != nil {
		words = append(words, e.Behaviour.Mentions...)
	}
	return slices.DeleteFunc(words, func(word string) bool {
		return known().hasUnnamed || known().isReal[word] || known().meantTool(word) == ""
	})
}

// A vocabulary has the names that a package's descriptions may use.
type vocabulary struct {
	tools []string
	// isReal has those, and each word that a schema has as a property or a value.
	isReal  map[string]bool
	nearest map[string]string
	// hasUnnamed says that some tool's name is not known.
	hasUnnamed bool
}

func newVocabulary(pkg *fragment.Package) *vocabulary {
	v := &vocabulary{isReal: make(map[string]bool), nearest: make(map[string]string)}
	for _, f := range append(slices.Clip(pkg.Inherited), pkg.Own) {
		for _, r := range f.Records {
			v.isReal[r.Name] = true
			if r.Kind.IsCallable() {
				v.tools = append(v.tools, r.Name)
			}
		}
	}
	v.hasUnnamed = slices.ContainsFunc(fragment.Records(append(slices.Clip(pkg.Inherited), pkg.Own)), func(r *fragment.Record) bool {
		return r.Reason != "" && r.Kind == kinds.Tool
	})
	for _, e := range pkg.Entries {
		for _, schema := range [][]byte{e.InputSchema, e.OutputSchema} {
			jsontree.FromRaw(schema).Walk(func(_ string, at jsontree.Child) {
				for _, word := range append(at.Schema.Get("enum").StringItems(), at.Name) {
					v.isReal[word] = true
				}
			})
		}
	}
	return v
}

func (v *vocabulary) nearestTool(word string) string {
	// Each search goes through all the tools.
	const maxSearches = 500
	if _, searched := v.nearest[word]; !searched && len(v.nearest) < maxSearches {
		v.nearest[word] = nearest(word, v.tools)
	}
	return v.nearest[word]
}

// meantTool returns the tool that a word which is certainly given as a tool's name may stand for, or "".
// The two may differ by a slip, or by a verb in front, as get_home_branch and home_branch do.
func (v *vocabulary) meantTool(word string) string {
	lessFirstWord := func(name string) string {
		_, rest, _ := strings.Cut(name, "_")
		return rest
	}
	i := slices.IndexFunc(v.tools, func(tool string) bool {
		return lessFirstWord(word) == tool && strings.Contains(tool, "_") || lessFirstWord(tool) == word
	})
	if meant := v.nearestTool(word); meant != "" || i < 0 {
		return meant
	}
	return v.tools[i]
}

// nearest returns the first name that a word is another spelling of, or "".
func nearest(word string, names []string) string {
	plain := letters(word)
	for _, name := range names {
		if name != "" && strings.EqualFold(name[:1], word[:1]) && (letters(name) == plain || isSlip(word, name)) {
			return name
		}
	}
	return ""
}

// isSlip is like [spell.IsSlip], for names that are long enough for one slip not to make another word.
func isSlip(word, name string) bool {
	gap := len(word) - len(name)
	return len(word) >= 8 && -1 <= gap && gap <= 1 && strings.HasPrefix(name, word[:1]) && spell.IsSlip(word, name)
}

package injection

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/passes/export"
	"github.com/toolvet/toolvet/passes/internal/check"
	"github.com/toolvet/toolvet/passes/internal/rewrite"
)

//go:embed doc.go
var doc string

// Analyzer is the injection check.
var Analyzer = check.Once[tag]("injection", doc, export.Analyzer, find)

// wordings has, for each syntax, its name, what an argument can do to it, and the remedy.
var wordings = map[entry.Syntax]struct{ name, harm, remedy string }{
	entry.URLPath:  {"the path of a URL", `"../", "?" or "#" in it changes the route`, "escape it with url.PathEscape"},
	entry.URLQuery: {"the query of a URL", `"&" or "#" in it changes the other parameters`, "escape it with url.QueryEscape"},
	entry.SQL:      {"the text of a query", "a quote in it changes what is asked", "pass it as a parameter, or check it"},
	entry.Shell:    {"a shell command", `";" or "$(" in it runs other commands`, "pass it in a list of arguments, or quote it"},
	entry.Script:   {"a script", "a quote in it runs other code", "pass it as data, or quote it"},
	entry.FilePath: {"a file path", `"../" in it leads out of the directory`, "open it through an os.Root, or test it with filepath.IsLocal"},
}

var rules = map[entry.Syntax]*rule.Rule{
	entry.URLPath: rule.InjectionURLPath, entry.URLQuery: rule.InjectionURLQuery, entry.SQL: rule.InjectionSQL,
	entry.Shell: rule.InjectionShell, entry.Script: rule.InjectionScript, entry.FilePath: rule.InjectionFilePath,
}

func find(pass *analysis.Pass, pkg *fragment.Package) []finding.Finding {
	var findings []finding.Finding
	files := &rewrite.Files{Pass: pass}
	for _, e := range pkg.Entries {
		if e.Handling == nil || e.Dead {
			continue
		}
		for _, splices := range byLine(e.Handling.Splices) {
			first := splices[0]
			wording := wordings[first.Syntax]
			f := finding.AboutArgument(rules[first.Syntax], e, first.Key, "puts %s into %s, by way of %s, and hands that to %s, so %s; %s",
				arguments(splices), wording.name, strings.Join(first.Path, " -> "), first.Sink, wording.harm, wording.remedy)
			f.Fix = escape(files, splices)
			findings = append(findings, f.At(first.Spot).Once(lineOf(first.Place).String()))
		}
	}
	return findings
}

func lineOf(place entry.Place) entry.Place {
	place.Col = 0
	return place
}

// byLine groups splices by their lines, each group from left to right.
func byLine(splices []entry.Splice) (groups [][]entry.Splice) {
	for _, s := range slices.SortedFunc(slices.Values(splices), func(a, b entry.Splice) int { return a.Place.Compare(b.Place) }) {
		if last := len(groups) - 1; last >= 0 && lineOf(groups[last][0].Place) == lineOf(s.Place) {
			groups[last] = append(groups[last], s)
		} else {
			groups = append(groups, []entry.Splice{s})
		}
	}
	return groups
}

func arguments(splices []entry.Splice) string {
	var keys []string
	for _, s := range splices {
		if key := strconv.Quote(s.Key); !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	if len(keys) == 1 {
		return "the argument " + keys[0]
	}
	return "the arguments " + strings.Join(keys, ", ")
}

// tag sets this check's facts apart from those of the others.
type tag struct{}

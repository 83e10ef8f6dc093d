// Package driver runs the checks on the packages that it loads.
package driver

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/driver/checklist"
	"github.com/toolvet/toolvet/internal/support/spell"
)

// Checks returns the checks, less the checks and the rules that are disabled.
func Checks(options checklist.Options, disabled []string) ([]*analysis.Analyzer, error) {
	names := checklist.Names()
	for _, name := range disabled {
		if strings.Contains(name, "/") && rule.Named(name) == nil {
			return nil, fmt.Errorf("unknown rule %q%s", name, spell.Hint(name, rule.Names(), "; toolvet help CHECK lists the rules of a check"))
		}
		if !slices.Contains(names, rule.CheckOf(name)) {
			return nil, fmt.Errorf("unknown check %q%s", name, spell.Hint(name, names, "; the checks are "+strings.Join(names, ", ")))
		}
	}
	var all []*analysis.Analyzer
	for _, name := range names {
		a, err := checklist.New(name, options)
		if err != nil {
			return nil, err
		}
		all = append(all, a)
	}
	if options.Notes || len(disabled) > 0 {
		for i, a := range all {
			all[i] = configured(a, options.Notes, disabled)
		}
	}
	return slices.DeleteFunc(all, func(a *analysis.Analyzer) bool { return slices.Contains(disabled, a.Name) }), nil
}

// A checkResult is the result of a check's analyzer, whose type is private to the passes.
type checkResult interface {
	Reports() []*finding.Report
	Revisited() []string
	ShowsNotes() bool
	Report(*analysis.Pass)
	Configured(notes bool, disabled []string) any
}

// configured returns a copy of a check that shows its notes if notes is set, and leaves out the rules that are disabled.
// To set the check's own flag would change it for every other run.
func configured(check *analysis.Analyzer, notes bool, disabled []string) *analysis.Analyzer {
	clone := *check
	clone.Run = func(pass *analysis.Pass) (any, error) {
		quiet := *pass
		quiet.Report = func(analysis.Diagnostic) {}
		result, err := check.Run(&quiet)
		if judged, ok := result.(checkResult); ok {
			result = judged.Configured(notes, disabled)
			result.(checkResult).Report(pass)
		}
		return result, err
	}
	return &clone
}

// All returns every check, with no options set.
func All() []*analysis.Analyzer {
	all, _ := Checks(checklist.Options{}, nil) // only a name can be wrong, and there are none
	return all
}

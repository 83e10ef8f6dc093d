// Package driver runs the checks on the packages that it loads.
package driver

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/checklist"
	"github.com/toolvet/toolvet/internal/spell"
	"github.com/toolvet/toolvet/passes/marker"
)

// Checks returns the checks, less the disabled ones.
func Checks(options checklist.Options, disabled []string) ([]*analysis.Analyzer, error) {
	names := checklist.Names()
	for _, name := range disabled {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("unknown check %q%s", name, spell.Hint(name, names, "; the checks are "+strings.Join(names, ", ")))
		}
	}
	all := []*analysis.Analyzer{marker.Analyzer}
	for _, check := range checklist.Others {
		a := check.Analyzer
		if a == nil {
			var err error
			a, err = check.New(options)
			if err != nil {
				return nil, err
			}
		}
		all = append(all, a)
	}
	if options.Notes {
		for i, a := range all {
			all[i] = withNotes(a)
		}
	}
	return slices.DeleteFunc(all, func(a *analysis.Analyzer) bool { return slices.Contains(disabled, a.Name) }), nil
}

// A noter is the result of a check that may have notes.
type noter interface{ ReportNotes(*analysis.Pass) }

// withNotes returns a copy of a check that reports its notes. To set the check's own flag would change it for every other run.
func withNotes(check *analysis.Analyzer) *analysis.Analyzer {
	clone := *check
	clone.Run = func(pass *analysis.Pass) (any, error) {
		result, err := check.Run(pass)
		if noted, ok := result.(noter); ok {
			noted.ReportNotes(pass)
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

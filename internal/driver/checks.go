// Package driver runs the checks on the packages that it loads.
package driver

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/spell"
	"github.com/toolvet/toolvet/passes/description"
	"github.com/toolvet/toolvet/passes/graph"
	"github.com/toolvet/toolvet/passes/jsontype"
	"github.com/toolvet/toolvet/passes/marker"
	"github.com/toolvet/toolvet/passes/portability"
	"github.com/toolvet/toolvet/passes/schematag"
	"github.com/toolvet/toolvet/passes/sdkschema"
	"github.com/toolvet/toolvet/passes/signature"
	"github.com/toolvet/toolvet/passes/toolname"
)

// Checks returns the checks, less the disabled ones, with portability set for the targets.
func Checks(targets, disabled []string) ([]*analysis.Analyzer, error) {
	for _, name := range disabled {
		if err := Known(name); err != nil {
			return nil, err
		}
	}
	portable, err := portability.New(targets...)
	if err != nil {
		return nil, err
	}
	all := []*analysis.Analyzer{
		marker.Analyzer, signature.Analyzer, description.Analyzer, jsontype.Analyzer, schematag.Analyzer,
		toolname.Analyzer, sdkschema.Analyzer, portable, graph.Analyzer,
	}
	return slices.DeleteFunc(all, func(a *analysis.Analyzer) bool { return slices.Contains(disabled, a.Name) }), nil
}

// All returns every check, with no targets.
func All() []*analysis.Analyzer {
	all, _ := Checks(nil, nil) // only a name can be wrong, and there are none
	return all
}

// Known fails if there is no check of the given name.
func Known(name string) error {
	if slices.Contains(finding.Checks, name) {
		return nil
	}
	return fmt.Errorf("unknown check %q%s", name, spell.Hint(name, finding.Checks, "; the checks are "+strings.Join(finding.Checks, ", ")))
}

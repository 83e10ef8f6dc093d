// Package directives defines the pass that reads a package's //toolvet: comments.
package directives

import (
	"reflect"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/discover/marker"
	"github.com/toolvet/toolvet/internal/support/fault"
)

// Analyzer reads directives. It reports nothing: the marker check does.
var Analyzer = &analysis.Analyzer{
	Name:       "directives",
	Doc:        "read //toolvet: directives, for other passes",
	Run:        fault.Guard(func(pass *analysis.Pass) (any, error) { return marker.Scan(pass), nil }),
	ResultType: reflect.TypeFor[*marker.Package](),
}

// Package schemas defines the pass that derives the schemas of marked functions.
package schemas

import (
	"reflect"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/discover/marker"
	"github.com/toolvet/toolvet/internal/discover/track"
	"github.com/toolvet/toolvet/internal/gosrc/typeinfo"
	"github.com/toolvet/toolvet/internal/support/fault"
	"github.com/toolvet/toolvet/passes/directives"
	"github.com/toolvet/toolvet/passes/internal/marked"
	"github.com/toolvet/toolvet/passes/registrations"
	"github.com/toolvet/toolvet/passes/typenotes"
)

// Analyzer attaches a fact with its schemas to each marked function. It reports nothing.
var Analyzer = &analysis.Analyzer{
	Name:       "schemas",
	Doc:        "derive the schemas of marked functions, for other passes",
	Run:        fault.Guard(run),
	Requires:   []*analysis.Analyzer{directives.Analyzer, typenotes.Analyzer, registrations.Analyzer},
	FactTypes:  []analysis.Fact{new(schemaFact)},
	ResultType: reflect.TypeFor[*fragment.Package](),
}

// A schemaFact holds the schemas of a marked function as JSON, which gob can carry.
type schemaFact struct {
	Kind          kinds.Kind
	Name          string
	Input, Output []byte
}

func (*schemaFact) AFact() {}

func (f *schemaFact) String() string {
	text := string(f.Kind) + " " + f.Name + " " + string(f.Input)
	if f.Output != nil {
		text += " -> " + string(f.Output)
	}
	return text
}

func run(pass *analysis.Pass) (any, error) {
	declared := pass.ResultOf[directives.Analyzer].(*marker.Package)
	result := &fragment.Package{Ignores: declared.Ignores}
	result.MarkerFindings = append(result.MarkerFindings, declared.Findings...)
	found := pass.ResultOf[registrations.Analyzer].(*track.Found)
	for _, m := range declared.Markers {
		e, findings := marked.Of(pass, m, pass.ResultOf[typenotes.Analyzer].(*typeinfo.Index), declared.Options)
		result.Entries, result.MarkerFindings = append(result.Entries, e), append(result.MarkerFindings, findings...)
	}
	nameTools(pass, result.Entries, declared.Options)
	for _, e := range result.Entries {
		pass.ExportObjectFact(e.Func, &schemaFact{e.Kind, e.Name, e.InputSchema, e.OutputSchema})
	}
	result.Prints, result.Neighbours, result.CalledExports = found.Prints, found.Neighbours, found.Calls
	result.Entries, result.ReevaluatedRoots, result.EditedImports = append(result.Entries, found.Entries...), found.Covers, found.Edits
	return result, nil
}

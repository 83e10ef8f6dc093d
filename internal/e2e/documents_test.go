package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/toolvet/toolvet/analyzer"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/schema/schematest"
	"github.com/toolvet/toolvet/manifest"
	"github.com/toolvet/toolvet/passes/export"
)

func TestDocuments(t *testing.T) {
	t.Parallel()
	// It has no facts of its own, so the fixtures need not spell out those of the final pass.
	gather := &analysis.Analyzer{
		Name: "gather", Doc: "return the result of the final pass",
		Requires: []*analysis.Analyzer{export.Analyzer}, ResultType: export.Analyzer.ResultType,
		Run: func(pass *analysis.Pass) (any, error) { return pass.ResultOf[export.Analyzer], nil },
	}
	for name, pattern := range map[string]string{"markers": "markers/main", "types": "types"} {
		t.Run(name, func(t *testing.T) {
			dir := suiteDir(t)
			var fragments []*fragment.Fragment
			for _, result := range analysistest.Run(t, dir, gather, "./documents/"+pattern) {
				pkg := result.Action.Result.(*fragment.Package)
				fragments = append(append(fragments, pkg.Inherited...), pkg.Own)
			}
			doc, _, err := fragment.Merge(fragments)
			if err != nil {
				t.Fatal(err)
			}
			schematest.CheckDocument(t, doc)
			data, err := doc.Marshal(2)
			if err != nil {
				t.Fatal(err)
			}
			golden(t, filepath.Join(dir, "documents", name+".json"), string(data))
		})
	}
}

// TestUnresolved compares what is known of each tool that cannot be wholly followed with one line of a table.
func TestUnresolved(t *testing.T) {
	t.Parallel()
	doc, err := analyzer.Load(t.Context(), analyzer.Config{Dir: suiteDir(t)}, "./documents/unresolved")
	if err != nil {
		t.Fatal(err)
	}
	var table strings.Builder
	for _, first := range doc.AllTools() {
		for _, e := range append([]*manifest.Entry{first}, first.Variants...) {
			fmt.Fprintf(&table, "%s: %q, unresolved %v, defaulted %v\n", e.Name, e.Description, e.Unresolved, e.Defaulted)
		}
	}
	for _, u := range doc.Unresolved {
		fmt.Fprintf(&table, "in %s: %s\n", u.Source.Function, u.Reason)
	}
	golden(t, "testdata/suite/documents/unresolved.txt", table.String())
}

package e2e

import (
	"path/filepath"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/schema/schematest"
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
	for name, pattern := range map[string]string{"markers": "markers/main", "types": "types", "unresolved": "unresolved"} {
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

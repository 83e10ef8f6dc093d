package toolvet_test

import (
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/toolvet/toolvet/analyzer"
)

// TestSuite runs every check on the example, which has no want comments because it has no faults.
// The fixtures of each check are run beside it, in passes.
func TestSuite(t *testing.T) {
	suite := analyzer.Analyzers()
	if err := analysis.Validate(suite); err != nil {
		t.Fatal(err)
	}
	// analysistest loads the packages anew for each analyzer, so one stands for all.
	all := &analysis.Analyzer{Name: "all", Doc: "run every check", Requires: suite}
	all.Run = func(pass *analysis.Pass) (any, error) {
		for _, check := range suite {
			if check.FactTypes != nil {
				continue
			}
			own := *pass
			own.Analyzer = check
			if _, err := check.Run(&own); err != nil {
				return nil, err
			}
		}
		return nil, nil
	}
	for _, check := range suite {
		all.Requires = append(all.Requires, check.Requires...)
	}
	analysistest.Run(t, ".", all, "./examples/assistant")
}

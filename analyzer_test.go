package toolvet_test

import (
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/toolvet/toolvet/analyzer"
)

// TestSuite runs each check on the example, which has no want comments because it has no faults.
// The fixtures of each check are run beside it, in passes.
func TestSuite(t *testing.T) {
	all := analyzer.Analyzers()
	if err := analysis.Validate(all); err != nil {
		t.Fatal(err)
	}
	for _, a := range all {
		if a.FactTypes == nil {
			analysistest.Run(t, ".", a, "./examples/assistant")
		}
	}
}

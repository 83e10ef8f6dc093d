package schemas_test

import (
	"path/filepath"
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/toolvet/toolvet/passes/schemas"
)

func TestFacts(t *testing.T) {
	dir, err := filepath.Abs("../../testdata/suite")
	if err != nil {
		t.Fatal(err)
	}
	analysistest.Run(t, dir, schemas.Analyzer, "./facts")
}

package driver

import (
	"path"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/driver/checklist"
	"github.com/toolvet/toolvet/internal/driver/load"
)

// TestRun loads and checks many packages at once, which gives the race detector something to see.
func TestRun(t *testing.T) {
	result, err := Job{Config: load.Config{Dir: "../../examples"}, Checks: All()}.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if len(result.Findings) == 0 {
		t.Error("there are no findings")
	}
	for _, f := range result.Findings {
		if !strings.Contains(f.Position.Filename, "mistakes") {
			t.Errorf("%s: %s", f.Position, f.Message)
		}
	}
}

func TestChecks(t *testing.T) {
	checks, err := Checks(checklist.Options{}, []string{"marker"})
	if err != nil || len(checks) != len(checklist.Names())-1 {
		t.Errorf("got %d checks and the error %v", len(checks), err)
	}
	if _, err := Checks(checklist.Options{}, []string{"markers"}); err == nil || !strings.Contains(err.Error(), `did you mean "marker"`) {
		t.Errorf("a misspelled check gives %v", err)
	}
}

func TestFaultLeavesOtherResults(t *testing.T) {
	broken := &analysis.Analyzer{Name: "broken", Doc: "panic in one package", Run: func(pass *analysis.Pass) (any, error) {
		if path.Base(pass.Pkg.Path()) == "assistant" {
			_ = pass.Files[len(pass.Files)+1]
		}
		return nil, nil
	}}
	result, err := Job{Config: load.Config{Dir: "../../examples"}, Checks: append(All(), broken)}.Run(t.Context())
	want := regexp.MustCompile(`^a fault in toolvet itself, .* the broken pass of \S+/assistant: .*index out of range.*, at driver/driver_test.go:\d+; please report it$`)
	if err == nil || !want.MatchString(err.Error()) {
		t.Errorf("the error is %v", err)
	}
	if result == nil || len(result.Findings) == 0 {
		t.Error("the findings of the other package are lost")
	}
}

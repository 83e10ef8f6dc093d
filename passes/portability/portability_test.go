package portability_test

import (
	"testing"

	"github.com/toolvet/toolvet/passes/internal/checktest"
	"github.com/toolvet/toolvet/passes/portability"
)

func TestFixtures(t *testing.T) {
	for pkg, targets := range map[string][]string{"common": nil, "listing": nil, "targets": {"openai-strict", "anthropic-strict", "gemini"}} {
		check, err := portability.New(targets...)
		if err != nil {
			t.Fatal(err)
		}
		checktest.Run(t, check, "portability/"+pkg)
	}
}

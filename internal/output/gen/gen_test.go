package gen_test

import (
	"go/parser"
	"go/token"
	"strings"
	"testing"

	"github.com/toolvet/toolvet/internal/driver/drivertest"
	"github.com/toolvet/toolvet/internal/output/gen"
)

// TestPlan finds that neither a user's text nor a user's names can break the generated file.
func TestPlan(t *testing.T) {
	result := drivertest.Run(t, `package m

var registry, r int

type store struct{}

//toolvet:tool "Has \x60, \u202e and \ufeff."
func (*store) Get(id string) {}
`)
	file, err := gen.Plan(result.Packages[0])
	if err != nil || file.Current() {
		t.Fatal(file, err)
	}
	if _, err := parser.ParseFile(token.NewFileSet(), file.Name, file.New, 0); err != nil {
		t.Error(err)
	}
	for _, want := range []string{"func registerStore(r_ *registry_.Registry, value *store) error", `Has \u0060, \u202e and \ufeff.`} {
		if !strings.Contains(string(file.New), want) {
			t.Errorf("want %s in:\n%s", want, file.New)
		}
	}
}

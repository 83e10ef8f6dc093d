package doctext

import (
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// TestParseFunction finds the same result before and after gofmt.
func TestParseFunction(t *testing.T) {
	args := []Arg{{Name: "city", Description: "where to look, if anywhere"}, {Name: "days", Description: "how far"}}
	full := Function{Description: "Forecasts the weather.", Args: args, Returns: "The forecast."}
	for comment, want := range map[string]Function{
		"Forecasts\nthe weather.\nArgs:\n  city: where to look,\n    if anywhere\n  days (int): how far\nReturns:\n  The\n  forecast.": full,
		"Forecasts the weather.\n\nArgs:\n  - city: where to look,\n    if anywhere\n  - days: how far\n\nReturns: The forecast.":      full,
		"Forecasts the weather.\n\nArgs:\ncity: where to look,\n    if anywhere\ndays - how far\n\nReturns: The\nforecast.":            full,
		"Args:\n\tcity: where to look, if anywhere\n\tdays: how far\n\nAfterwards.":                                                    {Description: "Afterwards.", Args: args},
		"Args:\n`city` (dict(a, b)): where to look, if anywhere\n\n*days: how far\n\nNote: this stays.":                                {Description: "Note: this stays.", Args: args},
		"Args:\n  Both are required.\n  city, days: alike": {
			Description: "Both are required.", Args: []Arg{{Name: "city", Description: "alike"}, {Name: "days", Description: "alike"}},
		},
		"Args:\n  - city: one of\n    - oslo: cold\n    - rome: warm\n  - days: how far": {
			Args: []Arg{{Name: "city", Description: "one of - oslo: cold - rome: warm"}, args[1]},
		},
		"Returns:\n  city: where to look, if anywhere\n  days: how far":           {Returns: "city: where to look, if anywhere days: how far", Results: args},
		"Modes:\n- fast, which\nskips checks\n- slow\n\nSteps:\n 1. one\n 2. two": {Description: "Modes:\n\n- fast, which skips checks\n- slow\n\nSteps:\n\n1. one\n2. two"},
		"Returns the weather.\n\n\tforecast(\"Oslo\")":                            {Description: "Returns the weather.\n\n\tforecast(\"Oslo\")"},
	} {
		written := []byte("package p\n\n// " + strings.ReplaceAll(comment, "\n", "\n// ") + "\nfunc F() {}\n")
		formatted, err := format.Source(written)
		if err != nil {
			t.Fatal(err)
		}
		for _, source := range [][]byte{written, formatted} {
			file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.ParseComments)
			if err != nil {
				t.Fatal(err)
			}
			got := ParseFunction(file.Decls[0].(*ast.FuncDecl).Doc.Text())
			got.Args = got.Entries(func(name string) bool { return name == "city" || name == "days" })
			if diff := cmp.Diff(want, got, cmpopts.IgnoreUnexported(Arg{})); diff != "" {
				t.Errorf("%s(-want +got):\n%s", source, diff)
			}
		}
	}
}

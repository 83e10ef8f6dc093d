package doctext

import (
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// TestParseFunction finds the same result before and after gofmt.
func TestParseFunction(t *testing.T) {
	args := []Arg{{"city", "where to look, if anywhere"}, {"days", "how far"}}
	full := Function{Description: "Forecasts the weather.", Args: args, Returns: "The forecast."}
	for comment, want := range map[string]Function{
		"Forecasts\nthe weather.\nArgs:\n  city: where to look,\n    if anywhere\n  days (int): how far\nReturns:\n  The\n  forecast.": full,
		"Forecasts the weather.\n\nArgs:\n  - city: where to look,\n    if anywhere\n  - days: how far\n\nReturns: The forecast.":      full,
		"Forecasts the weather.\n\nArgs:\ncity: where to look,\n    if anywhere\ndays - how far\n\nReturns: The\nforecast.":            full,
		"Args:\n\tcity: where to look, if anywhere\n\tdays: how far\n\nAfterwards.":                                                    {Description: "Afterwards.", Args: args},
		"Modes:\n- fast, which\nskips checks\n- slow\n\nSteps:\n 1. one\n 2. two":                                                      {Description: "Modes:\n\n- fast, which skips checks\n- slow\n\nSteps:\n\n1. one\n2. two"},
		"Returns the weather.\n\n\tforecast(\"Oslo\")":                                                                                 {Description: "Returns the weather.\n\n\tforecast(\"Oslo\")"},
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
			if diff := cmp.Diff(want, ParseFunction(file.Decls[0].(*ast.FuncDecl).Doc.Text())); diff != "" {
				t.Errorf("%s(-want +got):\n%s", source, diff)
			}
		}
	}
}

package eval_test

import (
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/packages"

	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/eval/library"
	"github.com/toolvet/toolvet/internal/eval/lower"
	"github.com/toolvet/toolvet/internal/support/bounds"
)

var (
	programs = flag.Int("programs", 200, "how many programs to generate")
	first    = flag.Int("first", 0, "the seed of the first")
)

// TestAgainstCompiler runs generated programs, and requires that each value which reaches a sink is one that the evaluator allows for.
func TestAgainstCompiler(t *testing.T) {
	const batch = 500
	var total tally
	for from := *first; from < *first+*programs; from += batch {
		compare(t, from, min(from+batch, *first+*programs), &total)
	}
	t.Logf("%d values at sinks: %.1f%% known exactly, %.1f%% known to be one of a few, %d wrong",
		total.all, total.share(total.exact), total.share(total.among), total.wrong)
	// Otherwise "unknown" would be a way to pass.
	if *programs >= 100 && total.share(total.exact) < 55 {
		t.Errorf("only %.1f%% of the values are known exactly", total.share(total.exact))
	}
}

type tally struct{ all, exact, among, wrong int }

func (t *tally) share(count int) float64 { return 100 * float64(count) / float64(t.all) }

// An answer is what the evaluator says may reach a sink, on one visit.
type answer struct {
	sink    int
	texts   []string
	unknown bool
}

func compare(t *testing.T, from, to int, total *tally) {
	t.Helper()
	dir := t.TempDir()
	observed := runForReal(t, dir, from, to)
	imports := importsOf(t, dir, from)
	for seed := from; seed < to; seed++ {
		answers := evaluate(t, seed, imports)
		for _, o := range observed[seed] {
			visits := slices.DeleteFunc(slices.Clone(answers), func(a answer) bool { return a.sink != o.sink })
			total.all++
			switch {
			case slices.ContainsFunc(visits, func(a answer) bool { return slices.Equal(a.texts, o.texts) && !a.unknown }):
				total.exact++
			case slices.ContainsFunc(visits, func(a answer) bool { return slices.Contains(a.texts, o.texts[0]) && !a.unknown }):
				total.among++
			case !slices.ContainsFunc(visits, func(a answer) bool { return a.unknown }) && !slices.ContainsFunc(answers, func(a answer) bool { return a.sink < 0 }):
				total.wrong++
				_, body, _ := strings.Cut(generate(seed), variables)
				t.Errorf("program %d: sink %d got %q, and the evaluator says %v\n%s", seed, o.sink, o.texts[0], visits, body)
			}
			if total.wrong > 0 && t.Failed() && total.wrong%8 == 0 {
				t.FailNow()
			}
		}
	}
}

// runForReal builds the programs into one command, and returns what reached the sinks of each.
func runForReal(t *testing.T, dir string, from, to int) map[int][]answer {
	t.Helper()
	// They share one package, since the compiler's cost for each is mostly that of starting.
	var all, calls strings.Builder
	header, _, _ := strings.Cut(generate(from), declarations)
	all.WriteString(regexp.MustCompile(`package p\d+`).ReplaceAllString(header, "package main") + declarations)
	for seed := from; seed < to; seed++ {
		_, body, _ := strings.Cut(generate(seed), "func Main")
		fmt.Fprintf(&all, "func main%d%s", seed, body)
		fmt.Fprintf(&calls, "reset(%d); main%d()\n", seed, seed)
	}
	fmt.Fprintf(&all, "func main() {\n%s}\n%s", &calls, reset)
	for name, text := range map[string]string{"go.mod": "module test\ngo 1.26\n", "outside/outside.go": outside, "main.go": all.String()} {
		if err := os.MkdirAll(filepath.Join(dir, filepath.Dir(name)), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	cmd := exec.CommandContext(t.Context(), "go", "run", "-gcflags=-N -l", ".")
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out[max(0, len(out)-2000):])
	}
	observed := make(map[int][]answer)
	for line := range strings.Lines(string(out)) {
		var seed, sink int
		var text string
		if _, err := fmt.Sscanf(line, "%d %d %q", &seed, &sink, &text); err != nil {
			t.Fatalf("%v in %q", err, line)
		}
		observed[seed] = append(observed[seed], answer{sink: sink, texts: []string{text}})
	}
	return observed
}

// reset puts the package's variables back as start-up leaves them.
const reset = `func reset(program int) {
	outside.Start(program)
	global, table, shared, registry = "g", map[string]string{"a": "ga", "b": "gb"}, &pair{a: "sa"}, append([]string(nil), "i1", "g")
}`

type importer map[string]*types.Package

func (i importer) Import(path string) (*types.Package, error) { return i[path], nil }

func importsOf(t *testing.T, dir string, seed int) importer {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), "", generate(seed), parser.ImportsOnly)
	if err != nil {
		t.Fatal(err)
	}
	var paths []string
	for _, spec := range file.Imports {
		paths = append(paths, strings.Trim(spec.Path.Value, `"`))
	}
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes, Dir: dir}, paths...)
	if err != nil {
		t.Fatal(err)
	}
	imports := make(importer)
	for _, pkg := range loaded {
		imports[pkg.PkgPath] = pkg.Types
	}
	return imports
}

// evaluate returns the evaluator's answers for a program. One with a negative sink says that it passed a bound.
func evaluate(t *testing.T, seed int, imports importer) (answers []answer) {
	t.Helper()
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "p.go", generate(seed), parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	info := &types.Info{
		Types: make(map[ast.Expr]types.TypeAndValue), Defs: make(map[*ast.Ident]types.Object), Uses: make(map[*ast.Ident]types.Object),
		Instances: make(map[*ast.Ident]types.Instance), Implicits: make(map[ast.Node]types.Object), Selections: make(map[*ast.SelectorExpr]*types.Selection),
	}
	pkg, err := (&types.Config{Importer: imports}).Check("test/p", fset, []*ast.File{file}, info)
	if err != nil {
		t.Fatal(err)
	}
	unit := lower.Unit(&analysis.Pass{Fset: fset, Files: []*ast.File{file}, Pkg: pkg, TypesInfo: info}, lower.Options{})

	lib := library.New()
	lib.Define("test/outside", map[string]eval.Builtin{"Sink": func(c *eval.Call) eval.Value {
		a := answer{sink: int(eval.AsConst(c.Arg(0)).Int)}
		for _, v := range c.Alternatives(c.Arg(1)) {
			if text := eval.AsConst(v); text == nil {
				a.unknown = true
			} else if !slices.Contains(a.texts, text.Text) {
				a.texts = append(a.texts, text.Text)
			}
		}
		c.Emit(a)
		return nil
	}})
	model := lib.Model()
	model.Goals = []string{"test/outside.Sink"}
	m := eval.NewProgram(model, []*ir.Unit{unit}, false).Start()
	m.Run(unit.Func("test/p.Main"), bounds.Root, nil, func(eval.Value) {
		for _, event := range m.Events() {
			if a, ok := event.(answer); ok {
				answers = append(answers, a)
			}
		}
		if m.Exceeded() != nil {
			answers = append(answers, answer{sink: -1})
		}
	})
	return answers
}

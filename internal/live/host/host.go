// Package host writes the program that toolvet call and toolvet serve run, as files for an overlay.
package host

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"go/types"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"golang.org/x/tools/go/packages"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/gosrc/typeref"
	"github.com/toolvet/toolvet/internal/output/gen"
)

//go:embed host.go.tmpl
var source string

//go:embed runner/runner.go runner/call.go runner/serve.go runner/serve_lines.go
var runnerSource embed.FS

// A Program is a main package that exists only in an overlay.
type Program struct {
	Dir   string
	Files map[string][]byte
	// Skipped says which marked functions are left out, and why.
	Skipped []string
	// Names lists the others.
	Names []string
}

// A binder makes a receiver, and registers its methods.
type binder struct {
	Constructor, Register string
	TakesContext, Fails   bool
	// Operator is &, * or nothing: what turns the constructor's result into the receiver.
	Operator string
}

// lastFile is the name of the file that is added to a package. Its init function runs after all the package's own.
const lastFile = "zzzz_toolvet_host.go"

// New returns the program for some packages.
func New(named []fragment.Loaded, job Job) (*Program, error) {
	templates := template.Must(template.New("").Parse(source))
	p := &Program{Files: make(map[string][]byte)}
	write := func(name, which string, data any) error {
		var text bytes.Buffer
		err := templates.ExecuteTemplate(&text, which, data)
		p.Files[name] = text.Bytes()
		return err
	}
	main := struct {
		Job

		Server, Runner string
		Imports        []string
		Command        bool // the program is one of the user's, whose own main function is never reached
	}{Job: job}
	for _, pkg := range named {
		if job.Call != "" && !slices.ContainsFunc(pkg.Declared.Entries, answersTo(job.Call)) {
			continue
		}
		file, err := gen.Plan(pkg)
		if err != nil {
			return nil, err
		}
		p.Skipped = append(p.Skipped, file.Skipped...)
		if file.New == nil {
			continue
		}
		p.Files[file.Name], main.Server = file.New, path.Base(pkg.Module.Path)
		if main.Runner == "" {
			main.Runner = p.addRunner(pkg.Module, job)
		}
		data := struct {
			Package string
			Binders []binder
		}{pkg.Name, p.binders(pkg.Types, file.Entries, job)}
		if err := write(filepath.Join(pkg.Dir, "zzz_toolvet_bind.go"), "bind", data); err != nil {
			return nil, err
		}
		switch {
		case pkg.Name != "main":
			main.Imports = append(main.Imports, pkg.PkgPath)
			if home := homeFor(pkg); !main.Command && len(home) > len(p.Dir) {
				p.Dir = home
			}
		case main.Command:
			return nil, errors.New("two commands have marked functions, and one program cannot hold both; name one")
		default:
			main.Command, p.Dir = true, pkg.Dir
		}
	}
	if len(p.Names) == 0 {
		return p, nil
	}
	return p, write(filepath.Join(p.Dir, lastFile), "main", main)
}

// addRunner copies package runner into a module, and returns its path there. A call does without the MCP SDK, and so builds sooner.
func (p *Program) addRunner(module *packages.Module, job Job) string {
	const dir = "toolvet-runner"
	files, _ := runnerSource.ReadDir("runner") // they are embedded
	for _, file := range files {
		if job.Call == "" || !strings.HasPrefix(file.Name(), "serve") {
			p.Files[filepath.Join(module.Dir, dir, file.Name())], _ = runnerSource.ReadFile("runner/" + file.Name())
		}
	}
	return module.Path + "/" + dir
}

func answersTo(name string) func(*entry.Entry) bool {
	return func(e *entry.Entry) bool {
		return e.Marked() && e.Kind != kinds.Graph && e.AnswersTo(name)
	}
}

// homeFor returns a directory that does not exist, from which a package can be imported even if it is internal.
func homeFor(pkg fragment.Loaded) string {
	parent, below := pkg.Module.Dir, strings.TrimPrefix(pkg.PkgPath, pkg.Module.Path)
	if i := strings.LastIndex(below+"/", "/internal/"); i >= 0 {
		parent = filepath.Join(parent, filepath.FromSlash(below[:i]))
	}
	return filepath.Join(parent, "toolvet-host")
}

// binders returns one for each type whose marked methods the job needs, and notes what can be called.
func (p *Program) binders(pkg *types.Package, entries []*entry.Entry, job Job) (list []binder) {
	byReceiver := make(map[string][]*entry.Entry)
	for _, e := range entries {
		if receiver, _, isMethod := strings.Cut(e.Source.Function, "."); isMethod {
			byReceiver[receiver] = append(byReceiver[receiver], e)
		} else if e.Kind != kinds.Graph {
			p.Names = append(p.Names, e.Name)
		}
	}
	for _, receiver := range slices.Sorted(maps.Keys(byReceiver)) {
		methods := byReceiver[receiver]
		if job.Call != "" && !slices.ContainsFunc(methods, answersTo(job.Call)) {
			continue // its constructor may do much that this call has no need of
		}
		b, err := constructorOf(pkg, receiver, gen.TakesPointer(methods))
		if err == nil {
			list = append(list, b)
		}
		for _, e := range methods {
			if err != nil {
				p.Skipped = append(p.Skipped, fmt.Sprintf("%s is left out: %v", e.Label(), err))
			} else {
				p.Names = append(p.Names, e.Name)
			}
		}
	}
	return list
}

func constructorOf(pkg *types.Package, receiver string, wantsPointer bool) (binder, error) {
	var found []binder
	for _, name := range pkg.Scope().Names() {
		fn, ok := pkg.Scope().Lookup(name).(*types.Func)
		if !ok || !strings.HasPrefix(strings.ToLower(name), "new") || fn.Signature().TypeParams() != nil {
			continue
		}
		params, results := fn.Signature().Params(), fn.Signature().Results()
		b := binder{Constructor: name, Register: gen.RegisterName(receiver)}
		b.TakesContext = params.Len() > 0 && typeref.Name(params.At(0).Type()) == "context.Context"
		b.Fails = results.Len() == 2 && types.Identical(results.At(1).Type(), types.Universe.Lookup("error").Type())
		needed := params.Len()
		if fn.Signature().Variadic() { // options may be left out
			needed--
		}
		if needed > 1 || needed == 1 && !b.TakesContext || results.Len() != 1 && !b.Fails {
			continue
		}
		made := results.At(0).Type()
		if !types.Identical(typeref.Deref(made), pkg.Scope().Lookup(receiver).Type()) {
			continue
		}
		if isPointer := typeref.Deref(made) != made; isPointer && !wantsPointer {
			b.Operator = "*"
		} else if !isPointer && wantsPointer {
			b.Operator = "&"
		}
		if strings.EqualFold(name, "new"+receiver) || strings.EqualFold(name, "new") {
			return b, nil
		}
		found = append(found, b)
	}
	switch len(found) {
	case 0:
		return binder{}, fmt.Errorf("its receiver, %s, has no constructor such as New%[1]s that takes nothing but a context", receiver)
	case 1:
		return found[0], nil
	}
	return binder{}, fmt.Errorf("its receiver, %s, has several constructors; name one of them New%[1]s", receiver)
}

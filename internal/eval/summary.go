package eval

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/toolvet/toolvet/internal/gosrc/typeref"
)

// This file decides, from a quick look, which code is worth evaluating.

// maxHelperSize is the size in bytes of the largest function or initializer that counts as a mere helper.
const maxHelperSize = 32 << 10

// A summary says what a piece of code refers to.
type summary struct {
	mentionsModel bool
	defines       bool         // it names a tracked type
	refs          []string     // the IDs of functions and package variables
	calls         []string     // the IDs of the functions that it calls
	impure        bool         // it calls through an interface, or uses concurrency
	written       []*types.Var // what it assigns to, or through
}

func isGlobal(v *types.Var) bool { return v.Pkg() != nil && v.Parent() == v.Pkg().Scope() }

func objectID(obj types.Object) string {
	if fn, ok := obj.(*types.Func); ok {
		return typeref.FuncID(fn.Origin())
	}
	if obj.Pkg() == nil {
		return obj.Name()
	}
	return obj.Pkg().Path() + "." + obj.Name()
}

// calleeID returns the ID of a declared or built-in function that is called, or "".
func (p *Program) calleeID(call *ast.CallExpr) string {
	switch callee := typeutil.Callee(p.info, call).(type) {
	case *types.Func, *types.Builtin:
		return p.id(callee)
	}
	return ""
}

func (p *Program) neverReturns(call *ast.CallExpr) bool {
	switch p.calleeID(call) {
	case "panic", "os.Exit", "log.Fatal", "log.Fatalf", "log.Fatalln", "log.Panic", "log.Panicf":
		return true
	}
	return false
}

func (p *Program) summarize(code ast.Node) *summary {
	s := new(summary)
	ast.Inspect(code, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			switch obj := p.info.Uses[n].(type) {
			case *types.Func:
				s.refs = append(s.refs, p.id(obj))
			case *types.TypeName:
				s.defines = s.defines || p.isTracked(obj.Type())
			case *types.Var:
				if isGlobal(obj) {
					s.refs = append(s.refs, p.id(obj))
				}
			}
		case *ast.CompositeLit:
			s.mentionsModel, s.defines = s.mentionsModel || p.isPart(p.info.TypeOf(n)), s.defines || p.isTracked(p.info.TypeOf(n))
			s.refs = append(s.refs, p.implementations(n)...)
		case *ast.SelectorExpr:
			if selection := p.info.Selections[n]; selection != nil && selection.Kind() == types.FieldVal {
				s.mentionsModel = s.mentionsModel || p.isPart(selection.Recv())
			}
		case *ast.CallExpr:
			if fn, ok := typeutil.Callee(p.info, n).(*types.Func); ok && !p.isTranslation(n, fn.Signature()) && !p.neverReturns(n) {
				s.calls = append(s.calls, p.id(fn))
			}
		case *ast.GoStmt, *ast.SelectStmt, *ast.SendStmt:
			s.impure = true
		}
		for _, target := range p.targets(n) {
			if v := p.root(target); v != nil && !slices.Contains(s.written, v) {
				s.written = append(s.written, v)
			}
		}
		return true
	})
	return s
}

// implementations returns the IDs of the methods that a list of interface values brings into use.
func (p *Program) implementations(list *ast.CompositeLit) (ids []string) {
	container, ok := p.info.TypeOf(list).(interface{ Elem() types.Type })
	if !ok {
		return nil
	}
	if methods, ok := container.Elem().Underlying().(*types.Interface); ok {
		for _, elt := range list.Elts {
			for method := range methods.Methods() {
				ids = append(ids, p.typeID(p.info.TypeOf(elt))+"."+method.Name())
			}
		}
	}
	return ids
}

// id is [objectID], remembered.
func (p *Program) id(obj types.Object) string {
	if p.ids[obj] == "" {
		p.ids[obj] = objectID(obj)
	}
	return p.ids[obj]
}

// typeID returns the ID of a named type, or of the one that t points to, or "".
func (p *Program) typeID(t types.Type) string {
	if t != nil {
		if named, ok := types.Unalias(typeref.Deref(t)).(*types.Named); ok {
			return p.id(named.Obj())
		}
	}
	return ""
}

func (p *Program) isTracked(t types.Type) bool { return p.model.Tracked[p.typeID(t)] != nil }

func (p *Program) isPart(t types.Type) bool {
	return p.isTracked(t) || slices.Contains(p.model.Parts, p.typeID(t))
}

func (p *Program) summaryOf(d *declaration) *summary {
	if d.summary == nil {
		d.summary = new(summary) // for a function that calls itself
		if code := d.code(); code != nil {
			d.summary = p.summarize(code)
		}
	}
	return d.summary
}

// touchesModel reports whether code builds, edits or registers tools, itself or through what it uses.
func (p *Program) touchesModel(s *summary) bool {
	touches := s.mentionsModel
	for _, id := range s.refs {
		// No early exit: this also evaluates callees before their callers.
		if d := p.declarations[id]; d != nil {
			touches = p.followed(d) && p.relevant(d) || touches
		} else if fn := p.imported(id); fn != nil && fn.Relevant || p.model.Builtins[id] != nil {
			touches = true
		}
	}
	return touches
}

// isHelper reports whether code is small, and calls nothing that cannot be followed.
func (p *Program) isHelper(s *summary, code ast.Node) bool {
	return !s.impure && code.End()-code.Pos() <= maxHelperSize && !slices.ContainsFunc(s.calls, func(id string) bool {
		if d := p.declarations[id]; d != nil {
			return !p.followed(d)
		}
		return p.model.builtin(id) == nil && p.imported(id) == nil && id != "errors.New" && id != "fmt.Errorf"
	})
}

// carriesModel reports whether a value of type t may hold a tool, or a part of one.
func (p *Program) carriesModel(t types.Type, depth int) bool {
	if p.isPart(t) {
		return true
	}
	if depth == 0 || p.model.readsOnly(typeref.Name(t)) { // a server holds tools, but none that can be followed
		return false
	}
	switch u := t.Underlying().(type) {
	case *types.Signature:
		return p.carriesModel(u.Params(), depth-1) || p.carriesModel(u.Results(), depth-1)
	case *types.Tuple:
		return slices.ContainsFunc(slices.Collect(u.Variables()), func(v *types.Var) bool { return p.carriesModel(v.Type(), depth) })
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(u.Fields()), func(v *types.Var) bool { return p.carriesModel(v.Type(), depth-1) })
	case interface{ Elem() types.Type }:
		return p.carriesModel(u.Elem(), depth-1)
	}
	return false
}

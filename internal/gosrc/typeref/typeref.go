// Package typeref names Go types in a form that facts can carry.
package typeref

import (
	"go/token"
	"go/types"
)

type kind uint8

const (
	opaque kind = iota // such as an anonymous struct: known only to the package that wrote it
	basic
	named
	param
	pointer
	slice
	mapping
	empty // the empty interface
)

// A Ref is a type as one package wrote it.
type Ref struct {
	Kind    kind
	Package string
	Name    string
	Basic   types.BasicKind
	Args    []*Ref // type arguments, or key and element types

	live  types.Type // only for the eyes of owner: go vet would have lost it
	owner *types.Package
}

// Of returns a reference to t, which appears in the source of owner.
func Of(t types.Type, owner *types.Package) *Ref {
	r := &Ref{live: t, owner: owner}
	var args []types.Type
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		r.Kind, r.Basic = basic, types.Default(t).(*types.Basic).Kind()
	case *types.TypeParam:
		r.Kind, r.Name = param, t.Obj().Name()
	case *types.Pointer:
		r.Kind, args = pointer, []types.Type{t.Elem()}
	case *types.Slice:
		r.Kind, args = slice, []types.Type{t.Elem()}
	case *types.Map:
		r.Kind, args = mapping, []types.Type{t.Key(), t.Elem()}
	case *types.Interface:
		if t.Empty() {
			r.Kind = empty
		}
	case *types.Named:
		if pkg := t.Obj().Pkg(); pkg != nil && t.Obj().Parent() == pkg.Scope() {
			r.Kind, r.Package, r.Name = named, pkg.Path(), t.Obj().Name()
			for arg := range t.TypeArgs().Types() {
				args = append(args, arg)
			}
		}
	}
	for _, arg := range args {
		r.Args = append(r.Args, Of(arg, owner))
	}
	return r
}

// Param returns the name of the type parameter that r is, or "".
func (r *Ref) Param() string {
	if r.Kind != param {
		return ""
	}
	return r.Name
}

// Generic reports whether r mentions a type parameter.
func (r *Ref) Generic() bool {
	for _, arg := range r.Args {
		if arg.Generic() {
			return true
		}
	}
	return r.Kind == param
}

// WrittenIn reports whether r comes from the source of pkg.
func (r *Ref) WrittenIn(pkg *types.Package) bool { return r.owner == pkg }

// Resolve returns the type as pkg sees it, or nil. The function params, which
// may be nil, gives the types that type parameters stand for.
//
// A type from another package's source resolves only if it is exported by a
// direct import. Other drivers could find more, but go vet cannot, and every
// driver must give the same answer.
func (r *Ref) Resolve(pkg *types.Package, params func(name string) types.Type) types.Type {
	if r.WrittenIn(pkg) && !r.Generic() {
		return r.live
	}
	var args []types.Type
	for _, arg := range r.Args {
		t := arg.Resolve(pkg, params)
		if t == nil {
			return nil
		}
		args = append(args, t)
	}
	switch r.Kind {
	case basic:
		return types.Typ[r.Basic]
	case empty:
		return types.Universe.Lookup("any").Type()
	case pointer:
		return types.NewPointer(args[0])
	case slice:
		return types.NewSlice(args[0])
	case mapping:
		return types.NewMap(args[0], args[1])
	case param:
		if params != nil {
			return params(r.Name)
		}
	case named:
		t := r.lookup(pkg)
		if t != nil && args != nil {
			t, _ = types.Instantiate(nil, t, args, false) // fails only when asked to validate
		}
		return t
	}
	return nil
}

func (r *Ref) lookup(pkg *types.Package) types.Type {
	if r.WrittenIn(pkg) {
		return types.Unalias(r.live).(*types.Named).Origin()
	}
	for _, imported := range pkg.Imports() {
		if imported.Path() == r.Package && token.IsExported(r.Name) {
			if obj := imported.Scope().Lookup(r.Name); obj != nil {
				return obj.Type()
			}
		}
	}
	return nil
}

// Name returns the package path and name of a named type, as in "time.Duration",
// and "" for any other type.
func Name(t types.Type) string {
	if t, ok := types.Unalias(t).(*types.Named); ok && t.Obj().Pkg() != nil {
		return t.Obj().Pkg().Path() + "." + t.Obj().Name()
	}
	return ""
}

// Deref returns the type that t points to, or t if it is not a pointer.
func Deref(t types.Type) types.Type {
	if p, ok := t.Underlying().(*types.Pointer); ok {
		return p.Elem()
	}
	return t
}

// String spells a type for a message, with packages by their short names.
func String(t types.Type) string { return types.TypeString(t, (*types.Package).Name) }

// FuncName returns "Name" for a function and "Type.Name" for a method.
func FuncName(fn *types.Func) string {
	if recv := fn.Signature().Recv(); recv != nil {
		if t, ok := types.Unalias(Deref(recv.Type())).(*types.Named); ok {
			return t.Obj().Name() + "." + fn.Name()
		}
	}
	return fn.Name()
}

// FuncID returns [FuncName] with the package path before it.
func FuncID(fn *types.Func) string {
	if fn.Pkg() == nil {
		return fn.Name()
	}
	return fn.Pkg().Path() + "." + FuncName(fn)
}

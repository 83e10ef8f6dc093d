package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"github.com/toolvet/toolvet/internal/eval/ir"
)

// variables returns the package's variables, in the order in which Go initializes them.
func (p *pkg) variables() []*ir.Func {
	order := make(map[token.Pos]int)
	for i, initializer := range p.info.InitOrder {
		for _, v := range initializer.Lhs {
			order[v.Pos()] = i + 1
		}
	}
	var funcs []*ir.Func
	for _, file := range p.files {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.GenDecl); ok && decl.Tok == token.VAR {
				for _, spec := range decl.Specs {
					funcs = p.appendVariables(funcs, file, decl, spec.(*ast.ValueSpec))
				}
			}
		}
	}
	slices.SortStableFunc(funcs, func(a, b *ir.Func) int { return order[a.Pos] - order[b.Pos] })
	return funcs
}

func (p *pkg) appendVariables(funcs []*ir.Func, file *ast.File, decl *ast.GenDecl, spec *ast.ValueSpec) []*ir.Func {
	add := func(name *ast.Ident, t types.Type, unique bool, syntax ast.Node, value func(*lowerer) *ir.Node) *ir.Func {
		fn := p.newFunc(name.Name, ir.Variable, name.Pos(), syntax, func(fn *ir.Func) *ir.Code {
			l := p.newLowerer(fn, file, spec)
			l.code.Results, l.code.Boxed = 1, []bool{false}
			l.code.Signature = ir.FuncOf(nil, []*ir.Type{l.conv.Type(t)})
			result := l.newSlot()
			l.code.Body = set(result, value(l))
			return l.code
		})
		fn.Exported = name.IsExported() && unique
		if !unique {
			fn.ID += "#" + strconv.Itoa(len(funcs))
		}
		funcs = append(funcs, fn)
		return fn
	}
	// In "var a, b = f()", a variable of its own holds both results.
	var tuple *ir.Func
	if len(spec.Values) == 1 && len(spec.Names) > 1 {
		tuple = add(spec.Names[0], nil, false, spec, func(l *lowerer) *ir.Node { return l.expr(spec.Values[0]) })
	}
	for i, name := range spec.Names {
		v, ok := p.info.Defs[name].(*types.Var)
		if !ok {
			continue
		}
		var syntax ast.Node
		if tuple == nil && spec.Values != nil {
			syntax = spec.Values[i]
		}
		fn := add(name, v.Type(), name.Name != "_", syntax, func(l *lowerer) *ir.Node {
			switch {
			case tuple != nil:
				results, _ := l.info.TypeOf(spec.Values[0]).(*types.Tuple)
				return l.coerce(extract(&ir.Node{Op: ir.OpGlobal, Text: tuple.ID}, i), results.At(i).Type(), v.Type())
			case spec.Values != nil:
				return l.linkable(l.exprAs(spec.Values[i], v.Type()), v)
			}
			if embedded := l.embedded(v, decl.Doc, spec.Doc); embedded != nil {
				return embedded
			}
			return l.linkable(zero(), v)
		})
		if tuple != nil {
			fn.Refs = []string{tuple.ID}
		}
	}
	return funcs
}

// linkable marks the value of a variable that -ldflags=-X can set: a string that is constant or has no initializer.
func (l *lowerer) linkable(value *ir.Node, v *types.Var) *ir.Node {
	if types.Identical(v.Type(), types.Typ[types.String]) && (value.Op == ir.OpString || value.Op == ir.OpZero) {
		return &ir.Node{Op: ir.OpLinkable, Pos: v.Pos(), Args: []*ir.Node{value}}
	}
	return value
}

package sdkschema

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/toolvet/toolvet/internal/gosrc/source"
)

// A filler decides whether a package ever leaves a map or a slice nil.
type filler struct {
	info *types.Info
	root inspector.Cursor
	// assumed has the variables and fields that are being decided, which may depend on one another.
	assumed map[*types.Var]bool
	// called is the same for calls.
	called map[*ast.CallExpr]bool
}

// isAlwaysFilled reports whether each value of a field's struct that the package makes has something in the field.
func isAlwaysFilled(pass *analysis.Pass, field *types.Var) bool {
	f := &filler{pass.TypesInfo, inspector.New(source.Files(pass)).Root(), make(map[*types.Var]bool), make(map[*ast.CallExpr]bool)}
	return field.Pkg() == pass.Pkg && f.isFilled(field)
}

func (f *filler) isFilled(v *types.Var) bool {
	if f.assumed[v] {
		return true
	}
	f.assumed[v] = true
	if !v.IsField() && v.Kind() != types.LocalVar {
		return false
	}
	seen := false
	for c := range f.root.Preorder() {
		values, leftZero := f.valuesAt(c, v)
		if leftZero || slices.ContainsFunc(values, func(e ast.Expr) bool { return !f.isNotNil(e) }) {
			return false
		}
		seen = seen || values != nil
	}
	return seen
}

// valuesAt returns what a node puts in a variable or a field, and whether it leaves one zero or lets other code write to it.
func (f *filler) valuesAt(c inspector.Cursor, v *types.Var) (values []ast.Expr, leftZero bool) {
	switch n := c.Node().(type) {
	case *ast.AssignStmt:
		for i, target := range n.Lhs {
			switch {
			case f.variable(target) != v:
			case len(n.Rhs) == len(n.Lhs):
				values = append(values, n.Rhs[i])
			default:
				returned := f.returned(n.Rhs[0], i)
				return returned, returned == nil
			}
		}
	case *ast.RangeStmt:
		return nil, f.variable(n.Value) == v
	case *ast.UnaryExpr:
		return nil, n.Op == token.AND && f.variable(n.X) == v
	case *ast.ValueSpec:
		for i, name := range n.Names {
			if f.variable(name) == v && len(n.Values) == len(n.Names) {
				values = append(values, n.Values[i])
			} else if f.variable(name) == v || n.Values == nil && holds(f.info.TypeOf(name), v) && !f.isSetNext(c, v) {
				return nil, true
			}
		}
	case *ast.Ident: // a named result starts as zero
		result, ok := f.info.Defs[n].(*types.Var)
		return nil, ok && result.Kind() == types.ResultVar && holds(result.Type(), v)
	case *ast.CallExpr:
		return nil, f.makesZero(n, v)
	case *ast.CompositeLit:
		return f.inLiteral(c, n, v)
	}
	return values, false
}

func (f *filler) inLiteral(c inspector.Cursor, literal *ast.CompositeLit, v *types.Var) (values []ast.Expr, leftZero bool) {
	t := f.info.TypeOf(literal)
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem()
	}
	st, ok := t.Underlying().(*types.Struct)
	if !ok {
		return nil, false
	}
	given := make(map[*types.Var]ast.Expr)
	for i, elt := range literal.Elts {
		if pair, keyed := elt.(*ast.KeyValueExpr); keyed {
			given[f.variable(pair.Key)] = pair.Value
		} else {
			given[st.Field(i)] = elt
		}
	}
	for field := range st.Fields() {
		if value := given[field]; field == v && value != nil {
			values = append(values, value)
		} else if value == nil && (field == v || holds(field.Type(), v)) {
			leftZero = !f.isBesideError(c) && !f.isSetNext(c, v)
		}
	}
	return values, leftZero
}

// returned returns the expressions that may be a call's i'th result when it gives no error.
// It returns nil unless the call is of one of the package's own functions, and each return statement lists its results.
func (f *filler) returned(e ast.Expr, i int) (values []ast.Expr) {
	call, _ := ast.Unparen(e).(*ast.CallExpr)
	if call == nil {
		return nil
	}
	callee := typeutil.StaticCallee(f.info, call)
	if callee == nil {
		return nil
	}
	name, isOwn := f.root.FindByPos(callee.Pos(), callee.Pos()+token.Pos(len(callee.Name())))
	if !isOwn {
		return nil
	}
	isListed := true
	name.Parent().Inspect(nil, func(c inspector.Cursor) bool {
		switch n := c.Node().(type) {
		case *ast.FuncLit:
			return false
		case *ast.ReturnStmt:
			if len(n.Results) != callee.Signature().Results().Len() {
				isListed = false
			} else if !f.isBesideError(c.Child(n.Results[i])) {
				values = append(values, n.Results[i])
			}
		}
		return true
	})
	if !isListed {
		return nil
	}
	return values
}

// makesZero reports whether a call is one of new or make that gives structs with the field.
func (f *filler) makesZero(call *ast.CallExpr, v *types.Var) bool {
	if !f.info.Types[call.Fun].IsBuiltin() || len(call.Args) == 0 || !f.info.Types[call.Args[0]].IsType() {
		return false
	}
	t := f.info.TypeOf(call.Args[0])
	if slice, ok := t.Underlying().(*types.Slice); ok && types.ExprString(call.Args[1]) != "0" {
		t = slice.Elem()
	}
	return holds(t, v)
}

// holds reports whether the zero value of a type has the given field in it.
func holds(t types.Type, v *types.Var) bool {
	st, ok := t.Underlying().(*types.Struct)
	return ok && slices.ContainsFunc(slices.Collect(st.Fields()), func(field *types.Var) bool { return field == v || holds(field.Type(), v) })
}

// isBesideError reports whether a literal is returned together with an error, so that it is never written.
func (f *filler) isBesideError(c inspector.Cursor) bool {
	ret, ok := c.Parent().Node().(*ast.ReturnStmt)
	if !ok {
		return false
	}
	last := f.info.Types[ret.Results[len(ret.Results)-1]]
	return !last.IsNil() && types.Identical(last.Type, types.Universe.Lookup("error").Type())
}

// isSetNext reports whether a later statement of the same block assigns to the field, with no return before it.
func (f *filler) isSetNext(c inspector.Cursor, v *types.Var) bool {
	for kind, _ := c.ParentEdge(); kind != edge.BlockStmt_List; kind, _ = c.ParentEdge() {
		c = c.Parent()
		if c == f.root {
			return false
		}
	}
	for next, ok := c.NextSibling(); ok; next, ok = next.NextSibling() {
		if assign, ok := next.Node().(*ast.AssignStmt); ok && f.variable(assign.Lhs[0]) == v {
			return true
		}
		for ret := range next.Preorder((*ast.ReturnStmt)(nil)) {
			if first, ok := ret.FirstChild(); !ok || !f.isBesideError(first) {
				return false
			}
		}
	}
	return false
}

// variable returns the variable or field that an expression names, or nil.
func (f *filler) variable(e ast.Expr) *types.Var {
	if selector, ok := ast.Unparen(e).(*ast.SelectorExpr); ok {
		e = selector.Sel
	}
	name, _ := ast.Unparen(e).(*ast.Ident)
	v, _ := f.info.ObjectOf(name).(*types.Var)
	return v
}

func (f *filler) isNotNil(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.CompositeLit:
		return true
	case *ast.UnaryExpr:
		return e.Op == token.AND
	case *ast.CallExpr:
		name := types.ExprString(e.Fun)
		if f.info.Types[e.Fun].IsBuiltin() {
			return name == "make" || name == "new" || name == "append" && f.isNotNil(e.Args[0])
		}
		if f.called[e] {
			return true
		}
		f.called[e] = true
		returned := f.returned(e, 0)
		return returned != nil && !slices.ContainsFunc(returned, func(e ast.Expr) bool { return !f.isNotNil(e) })
	}
	v := f.variable(e)
	return v != nil && f.isFilled(v)
}

package eval

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"regexp"
	"strconv"

	"github.com/toolvet/toolvet/internal/gosrc/typeref"
)

func (l *lowerer) exprs(list []ast.Expr) []*Node {
	nodes := make([]*Node, len(list))
	for i, e := range list {
		nodes[i] = l.expr(e)
	}
	return nodes
}

func (l *lowerer) expr(e ast.Expr) *Node {
	e = ast.Unparen(e)
	t := l.info.TypeOf(e)
	if t == nil {
		return node(opUnknown)
	}
	return l.marked(l.unmarked(e, t), t)
}

// marked notes a type that changes how a value is printed or encoded, since
// the value will not carry its type into an interface.
func (l *lowerer) marked(n *Node, t types.Type) *Node {
	if form := l.formOf(t); form != Plain {
		return &Node{Op: opMark, Int: int(form), Args: []*Node{n}}
	}
	return n
}

func (p *Program) formOf(t types.Type) Form {
	switch name, kind := typeref.Name(t), kindOf(t); {
	case name == "encoding/json.RawMessage", name == "encoding/json/jsontext.Value":
		return RawJSON
	case isBytes(t):
		return Bytes
	case name == "" || kind == KindStruct || kind == KindNil:
		return Plain
	case name == "encoding/json.Number":
		return Plain // see constant
	}
	for method := range types.Unalias(t).(*types.Named).Methods() {
		switch method.Name() {
		case "String", "Error", "Format", "MarshalJSON", "MarshalText":
			return Custom
		}
	}
	return Plain
}

func isBytes(t types.Type) bool {
	slice, ok := t.Underlying().(*types.Slice)
	return ok && types.Identical(slice.Elem(), types.Typ[types.Byte])
}

func (l *lowerer) unmarked(e ast.Expr, t types.Type) *Node {
	if tv := l.info.Types[e]; tv.Value != nil {
		return l.place(constantNode(tv.Value, t), e.Pos())
	} else if tv.IsNil() {
		return &Node{Op: opZero, Kind: KindNil}
	}
	_, commaOK := t.(*types.Tuple)
	switch e := e.(type) {
	case *ast.Ident:
		return l.ident(e)
	case *ast.SelectorExpr:
		return l.selector(e)
	case *ast.CompositeLit:
		return l.composite(e, t)
	case *ast.FuncLit:
		return l.closure(e)
	case *ast.CallExpr:
		return l.place(l.call(e, t), e.Pos())
	case *ast.StarExpr:
		return node(opDeref, l.expr(e.X))
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return node(opAddr, l.expr(e.X))
		}
		return operator(e.Op, l.expr(e.X))
	case *ast.BinaryExpr:
		return l.place(operator(e.Op, l.expr(e.X), l.expr(e.Y)), e.Pos())
	case *ast.IndexListExpr:
		return l.expr(e.X)
	case *ast.IndexExpr:
		return l.index(e, t)
	case *ast.SliceExpr:
		return node(opUnknown, l.expr(e.X))
	case *ast.TypeAssertExpr:
		if commaOK {
			return node(opTuple, l.expr(e.X), node(opUnknown))
		}
		return l.expr(e.X)
	}
	return node(opUnknown)
}

func constantNode(v constant.Value, t types.Type) *Node {
	n := &Node{Op: opConst, Kind: kindOf(t), Text: v.ExactString()}
	switch n.Kind {
	case KindString:
		if n.Text = constant.StringVal(v); typeref.Name(t) == "encoding/json.Number" {
			n.Kind = KindFloat
		}
	case KindFloat:
		f, _ := constant.Float64Val(v)
		bits := 64
		if types.Identical(t.Underlying(), types.Typ[types.Float32]) {
			bits = 32
		}
		n.Text = strconv.FormatFloat(f, 'f', -1, bits)
	case KindOther:
		n.Op = opUnknown
	}
	return n
}

func (l *lowerer) ident(id *ast.Ident) *Node {
	switch obj := l.info.ObjectOf(id).(type) {
	case *types.Var:
		if isGlobal(obj) {
			return l.place(&Node{Op: opGlobal, Text: objectID(obj)}, id.Pos())
		}
		return local(l.slot(obj))
	case *types.Func:
		return &Node{Op: opFunc, Text: objectID(obj), Types: l.typeArgs(l.info.Instances[id].TypeArgs)}
	}
	return node(opUnknown)
}

func (l *lowerer) typeArgs(list *types.TypeList) []*TypeArg {
	var args []*TypeArg
	for t := range list.Types() {
		args = append(args, &TypeArg{Ref: typeref.Of(t, l.pass.Pkg)})
	}
	return args
}

func (l *lowerer) selector(e *ast.SelectorExpr) *Node {
	selection := l.info.Selections[e]
	if selection == nil {
		return l.ident(e.Sel)
	}
	if selection.Kind() == types.MethodExpr {
		return node(opUnknown)
	}
	n, t, path := l.expr(e.X), selection.Recv(), selection.Index()
	if selection.Kind() == types.MethodVal {
		path = path[:len(path)-1]
	}
	for _, i := range path {
		if isPointer(t) {
			n, t = node(opDeref, n), typeref.Deref(t)
		}
		st, ok := t.Underlying().(*types.Struct)
		if !ok {
			return node(opUnknown, n)
		}
		t = st.Field(i).Type()
		n = node(opSelect, n, &Node{Op: opConst, Kind: KindString, Text: st.Field(i).Name()}, zero(t))
	}
	method, ok := selection.Obj().(*types.Func)
	if !ok {
		return n
	}
	if types.IsInterface(t) {
		return node(opUnknown, n)
	}
	recv := method.Signature().Recv().Type()
	if isPointer(recv) && !isPointer(t) {
		n = node(opAddr, n)
	} else if !isPointer(recv) && isPointer(t) {
		n = node(opDeref, n)
	}
	fn := &Node{Op: opFunc, Text: objectID(method), Args: []*Node{n}}
	if named, ok := types.Unalias(typeref.Deref(t)).(*types.Named); ok {
		fn.Types = l.typeArgs(named.TypeArgs())
	}
	fn.Types = append(fn.Types, l.typeArgs(l.info.Instances[e.Sel].TypeArgs)...)
	return fn
}

func isPointer(t types.Type) bool {
	_, ok := t.Underlying().(*types.Pointer)
	return ok
}

func (l *lowerer) index(e *ast.IndexExpr, t types.Type) *Node {
	container := l.info.TypeOf(e.X)
	if _, instantiated := container.Underlying().(*types.Signature); instantiated {
		return l.expr(e.X)
	}
	if kind := kindOf(container); kind != KindList && kind != KindMap || isBytes(container) {
		return node(opUnknown, l.expr(e.X))
	}
	n := node(opSelect, node(opDeref, l.expr(e.X)), l.expr(e.Index))
	if tuple, ok := t.(*types.Tuple); ok {
		n.Int, t = 1, tuple.At(0).Type()
	}
	n.Args = append(n.Args, zero(t))
	return n
}

func (l *lowerer) composite(e *ast.CompositeLit, t types.Type) *Node {
	if isPointer(t) { // {...} for &T{...}
		return node(opAddr, l.composite(e, typeref.Deref(t)))
	}
	st, _ := t.Underlying().(*types.Struct)
	n := node(opUnknown)
	switch u := t.Underlying().(type) {
	case *types.Struct:
		n.Op, n.Text = opStruct, typeref.Name(t)
		if named, ok := types.Unalias(t).(*types.Named); ok {
			n.Types = l.typeArgs(named.TypeArgs())
		}
	case *types.Map:
		if kindOf(u.Key()) == KindString {
			n.Op = opMap
		}
	case *types.Slice:
		n.Op = opList
	case *types.Array:
		if u.Len() == int64(len(e.Elts)) {
			n.Op, n.Int = opList, 1
		}
	}
	for i, elt := range e.Elts {
		pair, keyed := elt.(*ast.KeyValueExpr)
		switch {
		case st != nil && keyed:
			n.Keys, elt = append(n.Keys, types.ExprString(pair.Key)), pair.Value
		case st != nil:
			n.Keys = append(n.Keys, st.Field(i).Name())
		case keyed && n.Op == opMap:
			n.Args, elt = append(n.Args, l.expr(pair.Key)), pair.Value
		case keyed:
			n.Op, elt = opUnknown, pair.Value
		}
		n.Args = append(n.Args, l.expr(elt))
	}
	return l.place(n, e.Pos())
}

// closure lowers a function literal. Most are handlers, whose bodies say nothing about tools.
func (l *lowerer) closure(e *ast.FuncLit) *Node {
	uses := l.summarize(e.Body)
	if relevant := l.touchesModel(uses); relevant || l.isHelper(uses, e) {
		outer, sig, failing := l.fn, l.sig, l.failing
		l.fn, l.failing = &Func{Relevant: relevant}, nil
		l.function(l.info.TypeOf(e).(*types.Signature), e.Body)
		literal := l.fn
		l.fn, l.sig, l.failing = outer, sig, failing
		return &Node{Op: opClosure, Func: literal}
	}
	forget := &Node{Op: opBuiltin, Text: "forget", Args: []*Node{node(opList)}}
	for _, v := range uses.written {
		if slot, captured := l.slots[v]; captured {
			forget.Args[0].Args = append(forget.Args[0].Args, node(opAddr, local(slot)))
		}
	}
	return forget
}

func (l *lowerer) call(e *ast.CallExpr, t types.Type) *Node {
	fun := ast.Unparen(e.Fun)
	switch tv := l.info.Types[fun]; {
	case tv.IsType():
		return l.conversion(e.Args[0], t)
	case tv.IsBuiltin():
		return l.builtinCall(e, t)
	}
	sig, ok := l.info.TypeOf(fun).Underlying().(*types.Signature)
	if !ok {
		return node(opMethod, l.exprs(e.Args)...)
	}
	if l.isTranslation(e, sig) {
		return node(opDefault, l.expr(e.Args[1]))
	}
	args := l.exprs(e.Args)
	if fixed := sig.Params().Len() - 1; sig.Variadic() && !e.Ellipsis.IsValid() && len(args) >= fixed {
		rest := node(opList, args[fixed:]...)
		if len(args) == fixed {
			rest = &Node{Op: opZero, Kind: KindNil}
		}
		args = append(args[:fixed:fixed], rest)
	}
	n := node(opCall, append([]*Node{l.expr(fun)}, args...)...)
	if selector, ok := fun.(*ast.SelectorExpr); ok && n.Args[0].Op == opUnknown {
		if n.Op = opMethod; len(n.Args[0].Args) == 1 {
			n.Text, n.Args[0] = selector.Sel.Name, n.Args[0].Args[0]
		}
	}
	return n
}

var (
	translatorName = regexp.MustCompile(`^(t|T|tr)$|(?i:transl|i18n|locali[sz])`)
	defaultName    = regexp.MustCompile(`^(?i:def|fallback)`)
)

// isTranslation recognizes t(key, default): a function from two strings to one,
// whose names say that it is a translator, and which cannot be followed.
func (p *Program) isTranslation(e *ast.CallExpr, sig *types.Signature) bool {
	if len(e.Args) != 2 || sig.Params().Len() != 2 || sig.Results().Len() != 1 || kindOf(sig.Results().At(0).Type()) != KindString ||
		kindOf(sig.Params().At(0).Type()) != KindString || kindOf(sig.Params().At(1).Type()) != KindString {
		return false
	}
	name := ast.Unparen(e.Fun)
	if selector, ok := name.(*ast.SelectorExpr); ok {
		name = selector.Sel
	}
	named := translatorName.MatchString(types.ExprString(name)) || translatorName.MatchString(typeref.Name(p.info.TypeOf(e.Fun)))
	second := sig.Params().At(1).Name()
	if p.calleeID(e) != "" { // a declared function, whose parameters have names
		return named && defaultName.MatchString(second)
	}
	return named && (second == "" || defaultName.MatchString(second))
}

func (l *lowerer) conversion(operand ast.Expr, to types.Type) *Node {
	n, kind := l.expr(operand), kindOf(to)
	switch {
	case isBytes(to):
		if l.info.Types[operand].IsNil() {
			return n
		}
		kind = KindString
	case kind == KindList && kindOf(l.info.TypeOf(operand)) == KindString, typeref.Name(to) == "encoding/json.Number":
		return node(opUnknown, n)
	case kind < KindString || kind > KindFloat:
		return n
	}
	return &Node{Op: opConvert, Kind: kind, Args: []*Node{n}}
}

func (l *lowerer) builtinCall(e *ast.CallExpr, t types.Type) *Node {
	n := &Node{Op: opBuiltin, Text: l.calleeID(e)}
	switch n.Text {
	case "new":
		if l.info.Types[e.Args[0]].IsType() {
			return node(opAddr, l.newZero(typeref.Deref(t), e.Pos()))
		}
		return node(opAddr, &Node{Op: opBuiltin, Text: "value", Args: l.exprs(e.Args)})
	case "make":
		if slice, ok := t.Underlying().(*types.Slice); ok {
			n.Args = []*Node{l.expr(e.Args[1]), zero(slice.Elem())}
			return n
		}
		if m, ok := t.Underlying().(*types.Map); ok && kindOf(m.Key()) == KindString {
			return node(opMap)
		}
		return node(opUnknown)
	case "append":
		if n.Args = l.exprs(e.Args); !e.Ellipsis.IsValid() {
			n.Args = []*Node{n.Args[0], node(opList, n.Args[1:]...)}
		}
		return n
	case "len", "delete", "copy", "clear":
		if n.Args = l.exprs(e.Args); n.Text != "delete" || len(n.Args) == 2 {
			return n
		}
	}
	return node(opUnknown, l.exprs(e.Args)...)
}

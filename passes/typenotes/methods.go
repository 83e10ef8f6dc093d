package typenotes

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/toolvet/toolvet/internal/discover/framework"
	"github.com/toolvet/toolvet/internal/gosrc/source"
	"github.com/toolvet/toolvet/internal/gosrc/typeinfo"
	"github.com/toolvet/toolvet/internal/gosrc/typeref"
	"github.com/toolvet/toolvet/internal/schema"
	"github.com/toolvet/toolvet/internal/schema/validate"
)

func (n *notes) addMethod(decl *ast.FuncDecl) {
	name := decl.Name.Name
	// The bodies of a dependency's marshalers are not loaded, and every driver must agree.
	marshals := (name == "MarshalJSON" || name == "UnmarshalJSON" || name == "MarshalJSONTo" || name == "UnmarshalJSONFrom") && source.Local(n.pass)
	if decl.Recv == nil || decl.Body == nil || !marshals && !slices.Contains(typeinfo.Hooks, name) {
		return
	}
	if fn, ok := n.pass.TypesInfo.Defs[decl.Name].(*types.Func); ok {
		if named, ok := types.Unalias(typeref.Deref(fn.Signature().Recv().Type())).(*types.Named); ok {
			n.methods[named.Obj()] = append(n.methods[named.Obj()], decl)
		}
	}
}

func (n *notes) readMethods(obj *types.TypeName) *typeinfo.Methods {
	if n.methods[obj] == nil {
		return nil
	}
	read := new(typeinfo.Methods)
	for _, decl := range n.methods[obj] {
		switch decl.Name.Name {
		case "JSONSchema":
			if tree := framework.ReturnedJSON(n.pass, decl); tree != nil && validate.Embeddable(tree) == nil {
				read.Schema = tree.String()
			}
		case "JSONSchemaAlias":
			if table := n.table(decl); table != nil && table.Rows == nil {
				read.Alias = table.Otherwise.Type
			}
		case "JSONSchemaProperty":
			read.Properties = n.table(decl)
		case "GetFieldDocString":
			read.FieldDocs = n.table(decl)
		case "UnmarshalJSON", "UnmarshalJSONFrom":
			read.Reads = n.jsonTypes(decl)
		case "MarshalJSON", "MarshalJSONTo":
			read.Writes = n.jsonTypes(decl)
		}
	}
	return read
}

// table reads a method that is nothing but ifs and switches on its parameter, each with one return. For any other it returns nil.
func (n *notes) table(decl *ast.FuncDecl) *typeinfo.Table {
	table := new(typeinfo.Table)
	for _, statement := range decl.Body.List {
		var ok bool
		switch s := statement.(type) {
		case *ast.ReturnStmt:
			table.Otherwise, ok = n.row(decl, []ast.Stmt{s})
			if ok {
				return table
			}
		case *ast.IfStmt:
			if test, is := s.Cond.(*ast.BinaryExpr); is && s.Init == nil && s.Else == nil && test.Op == token.EQL && n.isParam(test.X) {
				ok = n.addRows(table, decl, []ast.Expr{test.Y}, s.Body.List)
			}
		case *ast.SwitchStmt:
			var fallback []ast.Stmt
			ok = s.Init == nil && n.isParam(s.Tag)
			for _, clause := range s.Body.List {
				if clause := clause.(*ast.CaseClause); clause.List == nil {
					fallback = clause.Body
				} else {
					ok = ok && n.addRows(table, decl, clause.List, clause.Body)
				}
			}
			if ok && fallback != nil {
				table.Otherwise, ok = n.row(decl, fallback)
				if ok {
					return table
				}
			}
		}
		if !ok {
			return nil
		}
	}
	return nil
}

func (n *notes) isParam(e ast.Expr) bool {
	id, _ := e.(*ast.Ident)
	v, ok := n.pass.TypesInfo.Uses[id].(*types.Var)
	return ok && v.Kind() == types.ParamVar
}

func (n *notes) text(e ast.Expr) (string, bool) {
	if v := n.pass.TypesInfo.Types[e].Value; v != nil && v.Kind() == constant.String {
		return constant.StringVal(v), true
	}
	return "", false
}

func (n *notes) addRows(table *typeinfo.Table, decl *ast.FuncDecl, keys []ast.Expr, body []ast.Stmt) bool {
	row, ok := n.row(decl, body)
	for _, key := range keys {
		var known bool
		row.Key, known = n.text(key)
		table.Rows, ok = append(table.Rows, row), ok && known
	}
	return ok
}

func (n *notes) row(decl *ast.FuncDecl, body []ast.Stmt) (row typeinfo.Row, ok bool) {
	if len(body) != 1 {
		return row, false
	}
	ret, ok := body[0].(*ast.ReturnStmt)
	if !ok || len(ret.Results) != 1 {
		return row, false
	}
	if decl.Name.Name == "GetFieldDocString" {
		row.Text, ok = n.text(ret.Results[0])
		return row, ok
	}
	tv := n.pass.TypesInfo.Types[ret.Results[0]]
	if tv.IsNil() || tv.Type == nil || types.IsInterface(tv.Type) {
		return row, tv.IsNil()
	}
	row.Type = typeref.Of(tv.Type, n.pass.Pkg)
	return row, true
}

// jsonTypes lists the JSON types of what a marshaler passes to encoding/json, and of any quoting that it does.
func (n *notes) jsonTypes(decl *ast.FuncDecl) []string {
	var names []string
	for node := range ast.Preorder(decl.Body) {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			if obj := n.pass.TypesInfo.Uses[node.Sel]; obj != nil && obj.Pkg() != nil && obj.Pkg().Path() == "encoding/json/jsontext" {
				if name, opens := map[string]string{"BeginObject": "object", "BeginArray": "array"}[obj.Name()]; opens {
					names = append(names, name)
				}
			}
		case *ast.BasicLit:
			if slices.Contains([]string{`'"'`, "`\"`", `"\""`}, node.Value) {
				names = append(names, "string")
			}
		case *ast.CallExpr:
			callee, _ := typeutil.Callee(n.pass.TypesInfo, node).(*types.Func)
			if callee == nil {
				continue
			}
			switch typeref.FuncID(callee) {
			case "strconv.Quote", "strconv.Unquote", "encoding/json/jsontext.String", "encoding/json/jsontext.Token.String":
				names = append(names, "string")
			case "encoding/json/jsontext.Int", "encoding/json/jsontext.Uint", "encoding/json/jsontext.Float":
				names = append(names, "number")
			case "encoding/json.Marshal", "encoding/json.Unmarshal", "encoding/json/v2.MarshalEncode", "encoding/json/v2.UnmarshalDecode":
				t := typeref.Deref(n.pass.TypesInfo.TypeOf(node.Args[min(1, len(node.Args)-1)]))
				if marshaler, _, _ := types.LookupFieldOrMethod(t, true, nil, decl.Name.Name); marshaler == nil && schema.JSONType(t) != "" {
					names = append(names, schema.JSONType(t))
				}
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

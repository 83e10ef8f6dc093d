package injection

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/passes/internal/rewrite"
)

// hasSlashes matches the names of arguments whose slashes are meant. To escape those would change what plain values ask for.
var hasSlashes = regexp.MustCompile(`(?i)path|file|dir|folder|ref$|branch|full_?name|^uri$`)

// escape returns the fix that escapes the operands of some splices on one line, or nil if there is none for any.
func escape(files *rewrite.Files, splices []entry.Splice) *analysis.SuggestedFix {
	var edits, imports []analysis.TextEdit
	for _, s := range splices {
		function := escaperFor(s)
		file, enclosing := files.At(s.Place)
		operand := operandIn(enclosing)
		if function == "" || operand == nil {
			continue
		}
		text := file.Text(operand)
		switch s.Operand {
		case entry.NamedString:
			text = "string(" + text + ")"
		case entry.AnyValue:
			text = file.Imported("fmt", enclosing) + ".Sprint(" + text + ")"
		}
		var url string
		url, imports = file.Import("net/url", "neturl", enclosing)
		edits = append(edits, file.Replace(operand.Pos(), operand.End(), url+"."+function+"("+text+")"))
	}
	if edits == nil {
		return nil
	}
	return &analysis.SuggestedFix{Message: "escape the argument", TextEdits: append(imports, edits...)}
}

// escaperFor returns the function of net/url that mends a splice, or "".
func escaperFor(s entry.Splice) string {
	switch {
	case s.Operand == "":
	case s.Syntax == entry.URLQuery:
		return "QueryEscape"
	case s.Syntax == entry.URLPath && !hasSlashes.MatchString(s.Key) && s.Sink != "url.URL.Path": // that field is escaped later
		return "PathEscape"
	}
	return ""
}

// operandIn returns the innermost of some nodes that is an operand of +, or of a function that puts strings together.
func operandIn(enclosing []ast.Node) ast.Expr {
	for i := 0; i+1 < len(enclosing); i++ {
		e, isExpression := enclosing[i].(ast.Expr)
		if !isExpression {
			return nil
		}
		switch parent := enclosing[i+1].(type) {
		case *ast.BinaryExpr:
			if parent.Op == token.ADD {
				return e
			}
		case *ast.AssignStmt:
			if parent.Tok == token.ADD_ASSIGN && parent.Rhs[0] == e {
				return e
			}
		case *ast.CallExpr:
			if slices.Contains(parent.Args, e) && assembles.MatchString(types.ExprString(parent.Fun)) {
				return e
			}
		}
	}
	return nil
}

var assembles = regexp.MustCompile(`\.([SF]printf?|JoinPath)$|^path\.Join$`)

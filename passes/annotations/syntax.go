package annotations

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/astutil"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/discover/framework"
	"github.com/toolvet/toolvet/internal/gosrc/source"
)

// This file finds the code that makes a tool, and writes hints into it.

// addHints returns the edits that mark a tool as one that only reads, or nil if it is not written in a form that can take them.
// The hints let a client call the tool unasked. So this is safe only if the handler has been read to its end, and only reads.
func addHints(pass *analysis.Pass, e *entry.Entry) []analysis.TextEdit {
	if literal := toolLiteral(pass, e); literal != nil && e.Source.Framework == "go-sdk" && e.Annotations == nil {
		qualifier := strings.TrimSuffix(types.ExprString(literal.Type), "Tool")
		last := literal.Elts[len(literal.Elts)-1]
		text := "," + separatorBefore(pass, literal.Lbrace, last) + "Annotations: &" + qualifier + "ToolAnnotations{ReadOnlyHint: true}"
		return []analysis.TextEdit{{Pos: last.End(), End: last.End(), NewText: []byte(text)}}
	}
	call := namingCall(pass, e)
	if call == nil || call.Ellipsis.IsValid() || e.Source.Framework != "mcp-go" {
		return nil
	}
	qualifier, isConstructor := strings.CutSuffix(types.ExprString(call.Fun), "NewTool")
	fn := typeutil.StaticCallee(pass.TypesInfo, call)
	if !isConstructor || fn == nil || fn.Pkg().Scope().Lookup(readOnlyOption) == nil {
		return nil
	}
	last := call.Args[len(call.Args)-1]
	separator := "," + separatorBefore(pass, e.Pos, last)
	text := separator + qualifier + readOnlyOption + "(true)" + separator + qualifier + destructiveOption + "(false)"
	return []analysis.TextEdit{{Pos: last.End(), End: last.End(), NewText: []byte(text)}}
}

// toolLiteral returns the literal of an SDK's Tool whose Name is where an entry is named, or nil. It has keys, and none for hints.
func toolLiteral(pass *analysis.Pass, e *entry.Entry) *ast.CompositeLit {
	file := source.FileOf(pass, e.Pos)
	if file == nil {
		return nil
	}
	path, _ := astutil.PathEnclosingInterval(file, e.Pos, e.Pos)
	if len(path) < 3 {
		return nil
	}
	_, isKeyed := path[1].(*ast.KeyValueExpr)
	literal, isLiteral := path[2].(*ast.CompositeLit)
	if !isKeyed || !isLiteral || literal.Type == nil {
		return nil
	}
	hasHints := func(element ast.Expr) bool { return types.ExprString(element.(*ast.KeyValueExpr).Key) == "Annotations" }
	named, isNamed := pass.TypesInfo.TypeOf(literal).(*types.Named)
	if !isNamed || named.Obj().Name() != "Tool" || framework.Owner(named.Obj().Pkg().Path()) == "" || slices.ContainsFunc(literal.Elts, hasHints) {
		return nil
	}
	return literal
}

// separatorBefore returns the white space that lays a new option out as an old one is.
func separatorBefore(pass *analysis.Pass, start token.Pos, option ast.Expr) string {
	position := pass.Fset.Position(option.Pos())
	if position.Line == pass.Fset.Position(start).Line {
		return " "
	}
	return "\n" + strings.Repeat("\t", position.Column-1)
}

// keepsDefault reports whether the call that names a tool has no option that sets the destructive hint.
func keepsDefault(pass *analysis.Pass, e *entry.Entry) bool {
	given := options(pass, e)
	return given[destructiveOption] == nil && given["WithToolAnnotation"] == nil
}

// options returns, by name, the library's options in the call that names a tool.
func options(pass *analysis.Pass, e *entry.Entry) map[string]*ast.CallExpr {
	call := namingCall(pass, e)
	if call == nil {
		return nil
	}
	given := make(map[string]*ast.CallExpr)
	for _, arg := range call.Args {
		if option, ok := arg.(*ast.CallExpr); ok {
			if fn := typeutil.StaticCallee(pass.TypesInfo, option); fn != nil && fn.Pkg() != pass.Pkg {
				given[fn.Name()] = option
			}
		}
	}
	return given
}

// namingCall returns the innermost call around a tool's name, or nil.
func namingCall(pass *analysis.Pass, e *entry.Entry) *ast.CallExpr {
	file := source.FileOf(pass, e.Pos)
	if file == nil {
		return nil
	}
	path, _ := astutil.PathEnclosingInterval(file, e.Pos, e.Pos)
	for _, n := range path {
		if call, ok := n.(*ast.CallExpr); ok {
			return call
		}
	}
	return nil
}

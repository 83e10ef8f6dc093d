package load

import (
	"bytes"
	"go/ast"
	"slices"

	"github.com/toolvet/toolvet/internal/eval/lower"
	"github.com/toolvet/toolvet/internal/gosrc/typeinfo"
)

// This file decides which function bodies a dependency keeps. They are the ones
// that the passes read in any package: pointer helpers, and invopop's hook methods.

// keepsBody reports whether the passes read the body of a function.
func keepsBody(decl *ast.FuncDecl) bool {
	return lower.IsPointerHelper(decl) || decl.Recv != nil && slices.Contains(typeinfo.Hooks, decl.Name.Name)
}

// mayKeepBody is a quick form of [keepsBody] for source that is not yet parsed. It errs only towards keeping.
func mayKeepBody(header, body []byte) bool {
	returnsAddress := bytes.Count(body, []byte("return")) == 1 && bytes.Contains(body, []byte("&"))
	mayBePointerHelper := len(body) < 400 && returnsAddress && bytes.Contains(header, []byte("*"))
	return mayBePointerHelper || slices.ContainsFunc(typeinfo.Hooks, func(name string) bool { return bytes.Contains(header, []byte(name)) })
}

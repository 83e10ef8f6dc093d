package protocol

import (
	"fmt"
	"go/ast"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/passes/internal/rewrite"
)

// This file offers to turn "return nil, err" into a result that is marked as an error, with a nil error beside it.
// Any Go code that read the error would then take the call for a success. So a statement is rewritten only
// if the SDK is the one reader:
//
//   - A command makes the server, and gives it no middleware and no hook that sees errors.
//   - The statement is in the registered function itself, with no wrapper around that.
//   - Nothing else calls that function, and no other package can.
//   - Its error result has no name, so no deferred function sees it.

// isSafeToRewrite reports whether the first three hold. [returnResults] tests the last.
func isSafeToRewrite(raw rawError) bool {
	h := raw.handler
	isUnwrapped := raw.Site.Func == h.Code()[0] && len(raw.Functions()) == 1
	return h.Server.HasAllMiddleware && !h.HasMiddleware() && !h.Server.ReadsErrors && isUnwrapped && h.IsCalledOnlyByServer()
}

// hasNamedResults reports whether the innermost function among some nodes names its results.
func hasNamedResults(enclosing []ast.Node) bool {
	for _, n := range enclosing {
		switch fn := n.(type) {
		case *ast.FuncLit:
			return fn.Type.Results.List[0].Names != nil
		case *ast.FuncDecl:
			return fn.Type.Results.List[0].Names != nil
		}
	}
	return false
}

// wrapVerb matches %w in a layout, with any index or flag, and %% so that this is passed over.
var wrapVerb = regexp.MustCompile(`%%|%[^a-zA-Z%]*w`)

// resultForms has, by framework, the path of its package and the form of a result that is an error.
var resultForms = map[string]struct{ pkg, layout string }{
	"mcp-go": {"github.com/mark3labs/mcp-go/mcp", "%[1]s.NewToolResultError(%[2]s), nil"},
	"go-sdk": {"github.com/modelcontextprotocol/go-sdk/mcp", "&%[1]s.CallToolResult{IsError: true, Content: []%[1]s.Content{&%[1]s.TextContent{Text: %[2]s}}}, nil"},
}

// returnResults returns the fix that rewrites each "return nil, err" of a handler's own, or nil if there is none.
func returnResults(files *rewrite.Files, list []rawError) *analysis.SuggestedFix {
	var edits []analysis.TextEdit
	var edited []*rewrite.File
	droppedErrors := make(map[*rewrite.File]int) // how many uses of package errors are gone
	for i, raw := range list {
		// Several tools may share the statement, and it must be safe for each.
		isUnsafeTwin := func(other rawError) bool { return other.IsAt(raw.Location) && !isSafeToRewrite(other) }
		if i > 0 && list[i-1].IsAt(raw.Location) || slices.ContainsFunc(list, isUnsafeTwin) {
			continue
		}
		file, enclosing := files.At(raw.Place())
		if file == nil || hasNamedResults(enclosing) {
			continue
		}
		form := resultForms[raw.handler.Entry.Source.Framework]
		statement, _ := enclosing[0].(*ast.ReturnStmt)
		sdk := file.Imported(form.pkg, enclosing)
		if statement == nil || len(statement.Results) != 2 || file.Text(statement.Results[0]) != "nil" || sdk == "" {
			continue
		}
		err := statement.Results[1]
		edits = append(edits, file.Replace(statement.Results[0].Pos(), err.End(), fmt.Sprintf(form.layout, sdk, textOf(file, err))))
		if strings.HasPrefix(file.Text(err), "errors.New(") {
			droppedErrors[file]++
		}
		if !slices.Contains(edited, file) {
			edited = append(edited, file)
		}
	}
	for _, file := range edited {
		edits = append(edits, file.DropUses("errors", droppedErrors[file])...)
	}
	if edits == nil {
		return nil
	}
	return &analysis.SuggestedFix{Message: "return the failures as results", TextEdits: edits}
}

// textOf returns an expression for the text of an error.
func textOf(file *rewrite.File, err ast.Expr) string {
	text := file.Text(err)
	call, _ := err.(*ast.CallExpr)
	switch {
	case call != nil && file.Text(call.Fun) == "errors.New":
		return file.Text(call.Args[0])
	case call != nil && file.Text(call.Fun) == "fmt.Errorf":
		if layout, isLiteral := call.Args[0].(*ast.BasicLit); isLiteral {
			written := file.Text(layout)
			printing := wrapVerb.ReplaceAllStringFunc(written, func(verb string) string { return strings.Replace(verb, "w", "v", 1) })
			return strings.NewReplacer("fmt.Errorf(", "fmt.Sprintf(", written, printing).Replace(text)
		}
	case strings.HasPrefix(text, "&"):
		text = "(" + text + ")"
	}
	return text + ".Error()"
}

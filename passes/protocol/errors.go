package protocol

import (
	"cmp"
	"fmt"
	"go/ast"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/passes/internal/rewrite"
)

// This file reports the failures that leave as JSON-RPC errors. That is true of many handlers or of none, so it is said once a package.

// A group is the raw errors of one package.
type group struct {
	first  *entry.Entry
	tools  map[string]bool
	errors []entry.RawError
}

func checkRawErrors(pass *analysis.Pass, entries []*entry.Entry) (findings []finding.Finding) {
	groups := make(map[string]*group)
	for _, e := range entries {
		if e.Handling == nil || e.Dead {
			continue
		}
		for _, raw := range e.Handling.RawErrors {
			g := cmp.Or(groups[raw.Place.Package], &group{first: e, tools: make(map[string]bool)})
			groups[raw.Place.Package], g.tools[e.Name] = g, true
			if !slices.ContainsFunc(g.errors, func(other entry.RawError) bool { return other.Place == raw.Place }) {
				g.errors = append(g.errors, raw)
			}
		}
	}
	files := &rewrite.Files{Pass: pass}
	for _, path := range slices.Sorted(maps.Keys(groups)) {
		g := groups[path]
		slices.SortFunc(g.errors, func(a, b entry.RawError) int { return a.Place.Compare(b.Place) })
		others := ""
		if len(g.tools) > 1 {
			others = fmt.Sprintf(" (%d tools do so from this package)", len(g.tools))
		}
		f := finding.About(rule.ProtocolJSONRPCError, g.first, "sends a failure as a JSON-RPC error%s, which the model never sees; return a result that is marked as an error", others)
		f.Fix = returnResults(files, g)
		findings = append(findings, f.At(g.errors[0].Spot).Once("raw errors in "+path))
	}
	return findings
}

// resultForms has, by framework, the path of its package and the form of a result that is an error.
var resultForms = map[string]struct{ pkg, layout string }{
	"mcp-go": {"github.com/mark3labs/mcp-go/mcp", "%[1]s.NewToolResultError(%[2]s), nil"},
	"go-sdk": {"github.com/modelcontextprotocol/go-sdk/mcp", "&%[1]s.CallToolResult{IsError: true, Content: []%[1]s.Content{&%[1]s.TextContent{Text: %[2]s}}}, nil"},
}

// returnResults returns the fix that rewrites each "return nil, err" of a handler's own, or nil if there is none.
func returnResults(files *rewrite.Files, g *group) *analysis.SuggestedFix {
	form := resultForms[g.first.Source.Framework]
	var edits []analysis.TextEdit
	var edited []*rewrite.File
	droppedErrors := make(map[*rewrite.File]int) // how many uses of package errors are gone
	for _, raw := range g.errors {
		file, enclosing := files.At(raw.Place)
		if file == nil || !raw.InHandler {
			continue
		}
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
			return strings.NewReplacer("fmt.Errorf(", "fmt.Sprintf(", written, strings.ReplaceAll(written, "%w", "%v")).Replace(text)
		}
	case strings.HasPrefix(text, "&"):
		text = "(" + text + ")"
	}
	return text + ".Error()"
}

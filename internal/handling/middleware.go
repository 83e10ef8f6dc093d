package handling

import (
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
)

// interceptors are the functions and types by which code comes between a server and all its handlers.
var interceptors = []string{
	"github.com/mark3labs/mcp-go/server.WithToolHandlerMiddleware",
	"github.com/mark3labs/mcp-go/server.ToolHandlerMiddleware",
	"github.com/mark3labs/mcp-go/server.MCPServer.Use",
	"github.com/mark3labs/mcp-go/server.Hooks.AddBeforeCallTool",
	"github.com/mark3labs/mcp-go/server.Hooks.AddAfterCallTool",
	"github.com/modelcontextprotocol/go-sdk/mcp.Server.AddReceivingMiddleware",
	"github.com/modelcontextprotocol/go-sdk/mcp.Middleware",
	"github.com/modelcontextprotocol/go-sdk/mcp.MethodHandler",
}

// middlewareWords returns the strings in a program's middleware, and the JSON names in its structs.
// Any of them may be an argument that it reads or supplies, so that the handler need not.
func middlewareWords(program *eval.Program) map[string]bool {
	const maxDepth = 3
	words, seen := make(map[string]bool), make(map[*ir.Func]bool)
	var gather func(root *ir.Node, depth int)
	gatherFrom := func(fn *ir.Func, depth int) {
		if fn != nil && !fn.Unit.Library && !seen[fn] && depth <= maxDepth {
			seen[fn] = true
			gather(fn.Code().Body, depth)
		}
	}
	gather = func(root *ir.Node, depth int) {
		for n := range root.Preorder() {
			switch n.Op {
			case ir.OpString:
				words[n.Text] = true
			case ir.OpField:
				if field := n.Type.Field(n.Text); field != nil && strings.Contains(field.Tag, `json:"`) && n.Type.Name != "CallToolParams" {
					words[jsonName(field)] = program.Has(n.Type.Package) && !program.Unit(n.Type.Package).Library || n.Type.Name == "" || words[jsonName(field)]
				}
			case ir.OpFunc, ir.OpGlobal:
				gatherFrom(program.Func(n.Text), depth+1)
			default:
			}
		}
	}
	for _, id := range interceptors {
		for _, user := range program.Users(id) {
			// A function that only installs middleware may declare the tools too, whose words are not the middleware's.
			for _, part := range middlewareIn(program, user) {
				gather(part, 0)
			}
		}
	}
	return words
}

func jsonName(field *ir.Field) string {
	_, rest, _ := strings.Cut(field.Tag, `json:"`)
	return rest[:strings.IndexAny(rest+`"`, `,"`)]
}

// middlewareIn returns the parts of a function that are middleware: all of it if it returns some, and else what it hands to an interceptor.
func middlewareIn(program *eval.Program, fn *ir.Func) (parts []*ir.Node) {
	if fn.Unit.Library {
		return nil
	}
	if signature := fn.Code().Signature; signature != nil {
		if slices.ContainsFunc(signature.Detail().Results, func(t *ir.Type) bool { return slices.Contains(interceptors, t.QualifiedName()) }) {
			return []*ir.Node{fn.Code().Body}
		}
	}
	for n := range fn.Code().Body.Preorder() {
		if n.Op == ir.OpCall && n.Args[0].Op == ir.OpFunc && slices.Contains(interceptors, n.Args[0].Text) {
			parts = append(parts, n.Args[1:]...)
		}
		// Middleware may reach the call by way of a variable.
		if n.Op == ir.OpClosure && wrapsHandler(n.Func.Code().Signature) || n.Op == ir.OpFunc && program.Func(n.Text) != nil && wrapsHandler(n.Type) {
			parts = append(parts, n)
		}
	}
	return parts
}

func wrapsHandler(t *ir.Type) bool {
	d := t.Detail()
	return len(d.Params) == 1 && len(d.Results) == 1 && d.Params[0].Kind == ir.Signature && d.Params[0].ID() == d.Results[0].ID()
}

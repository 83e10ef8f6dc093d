package generated

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/constant"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/gosrc/genfile"
	"github.com/toolvet/toolvet/internal/gosrc/source"
	"github.com/toolvet/toolvet/internal/gosrc/typeref"
	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/passes/export"
	"github.com/toolvet/toolvet/passes/internal/check"
)

//go:embed doc.go
var doc string

// Analyzer is the generated check.
var Analyzer = check.New("generated", doc, export.Analyzer, find)

const (
	fileName = genfile.Name
	remedy   = "; run toolvet gen"
)

// A binding is what the generated file says of one function.
type binding struct {
	name            string
	params, results []string
	entry           *jsontree.Value
	variants        []types.Type
}

// find goes by what the file means, not by its text, so that one from an earlier release is as good while it is true.
func find(pass *analysis.Pass, pkg *fragment.Package) (findings []finding.Finding) {
	files := source.Files(pass)
	i := slices.IndexFunc(files, func(file *ast.File) bool {
		return source.FileName(pass.Fset, file.Package) == fileName && source.Generated(file)
	})
	if i < 0 {
		return nil
	}
	bindings := bindingsIn(pass, files[i])
	for _, e := range pkg.Entries {
		if !e.Marked() || e.InTest {
			continue
		}
		switch b := bindings[e.Func]; {
		case b != nil:
			if text, r := compare(e, b); text != "" {
				findings = append(findings, finding.About(r, e, "%s%s", text, remedy))
			}
		case !e.Binding.UsesProtocolTypes: // earlier releases left all such functions out
			findings = append(findings, finding.About(rule.GeneratedBinding, e, "is not in %s, so the registry lacks it%s", fileName, remedy))
		}
		delete(bindings, e.Func)
	}
	for fn, b := range bindings {
		if fn.Pkg() == pass.Pkg {
			text := fmt.Sprintf("%s is no longer marked, but %s still serves it as %q%s", fn.Name(), fileName, b.name, remedy)
			findings = append(findings, finding.New(rule.GeneratedBinding, fn.Pos(), "%s", text).On(fn.Name()))
		}
	}
	return findings
}

// compare says how a binding is out of date, or returns "".
func compare(e *entry.Entry, b *binding) (string, *rule.Rule) {
	order := func(what string, now, then []string) string {
		return fmt.Sprintf("has the %s (%s), but %s has (%s), so calls mix them up", what, strings.Join(now, ", "), fileName, strings.Join(then, ", "))
	}
	switch {
	case !slices.Equal(e.Binding.Params, b.params):
		return order("parameters", e.Binding.Params, b.params), rule.GeneratedBinding
	case !slices.Equal(e.Binding.Results, b.results):
		return order("results", e.Binding.Results, b.results), rule.GeneratedBinding
	case e.ID() != b.name:
		return fmt.Sprintf("is still served as %q by %s", b.name, fileName), rule.GeneratedBinding
	case !hasVariants(e, b):
		return "has a union with other variants than " + fileName + " has", rule.GeneratedBinding
	}
	current := e.Entry
	if current.Metadata == nil {
		current.Metadata = map[string]json.RawMessage{}
	}
	data, _ := jsontree.Encode(current, 0) // the export pass has encoded it too
	now := jsontree.FromRaw(data)
	for _, m := range slices.Concat(now.Pairs(), b.entry.Pairs()) {
		// A function that has only moved to another file is served as well as before.
		if m.Key != "source" && !jsontree.Equal(now.Get(m.Key), b.entry.Get(m.Key)) {
			return fmt.Sprintf("has another %s than in %s, which is what the registry goes by", m.Key, fileName), rule.GeneratedSchema
		}
	}
	return "", nil
}

func hasVariants(e *entry.Entry, b *binding) bool {
	for _, result := range e.Results() {
		for _, union := range result.Unions {
			for _, variant := range union.Variants {
				if !slices.ContainsFunc(b.variants, func(t types.Type) bool { return types.Identical(t, variant.Type) }) {
					return false
				}
			}
		}
	}
	return true
}

func bindingsIn(pass *analysis.Pass, file *ast.File) map[*types.Func]*binding {
	bindings := make(map[*types.Func]*binding)
	for n := range ast.Preorder(file) {
		literal, ok := n.(*ast.CompositeLit)
		if !ok || typeref.Name(pass.TypesInfo.TypeOf(literal)) != "github.com/toolvet/toolvet/registry.Binding" {
			continue
		}
		fields := make(map[string]ast.Expr)
		for _, element := range literal.Elts {
			if pair, ok := element.(*ast.KeyValueExpr); ok {
				fields[types.ExprString(pair.Key)] = pair.Value
			}
		}
		if fields["Func"] == nil {
			continue
		}
		if fn, ok := typeutil.Callee(pass.TypesInfo, &ast.CallExpr{Fun: fields["Func"]}).(*types.Func); ok {
			bindings[fn] = &binding{
				name: strings.Join(texts(pass, fields["Name"]), ""), params: texts(pass, fields["Params"]), results: texts(pass, fields["Results"]),
				entry: jsontree.FromRaw([]byte(strings.Join(texts(pass, fields["Entry"]), ""))), variants: typeArguments(pass, fields["Unions"]),
			}
		}
	}
	return bindings
}

// texts returns the string literals in an expression, which may be nil.
func texts(pass *analysis.Pass, e ast.Expr) (list []string) {
	if e == nil {
		return nil
	}
	for n := range ast.Preorder(e) {
		if literal, ok := n.(*ast.BasicLit); ok {
			if value := pass.TypesInfo.Types[literal].Value; value != nil && value.Kind() == constant.String {
				list = append(list, constant.StringVal(value))
			}
		}
	}
	return list
}

// typeArguments returns the types in the calls of reflect.TypeFor in an expression, which may be nil.
func typeArguments(pass *analysis.Pass, e ast.Expr) (list []types.Type) {
	if e == nil {
		return nil
	}
	for n := range ast.Preorder(e) {
		if instance, ok := n.(*ast.IndexExpr); ok {
			list = append(list, pass.TypesInfo.TypeOf(instance.Index))
		}
	}
	return list
}

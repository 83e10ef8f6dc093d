// Package marker gives directives their meaning, and finds those that have none.
package marker

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/discover/marker/directive"
	"github.com/toolvet/toolvet/internal/support/spell"
)

// A Package is what the directives of one package declare.
type Package struct {
	Markers  []*Marker
	Wrappers map[types.Object]*Wrapper
	Ignores  []finding.Ignore
	Findings []finding.Finding
	Options  Options

	suspects []suspect
}

type scanner struct {
	*Package

	pass *analysis.Pass
}

// Scan reads the directives of a package.
func Scan(pass *analysis.Pass) *Package {
	s := &scanner{Package: &Package{Wrappers: make(map[types.Object]*Wrapper)}, pass: pass}
	for _, file := range pass.Files {
		var groups []*ast.CommentGroup
		for _, group := range file.Comments {
			if slices.ContainsFunc(group.List, func(c *ast.Comment) bool {
				return strings.Contains(c.Text, "oolvet") || strings.Contains(c.Text, "TOOLVET")
			}) {
				groups = append(groups, group)
			}
		}
		if groups != nil {
			s.scanFile(file, groups)
		}
	}
	return s.Package
}

// errorf records a fault that makes the export wrong.
func (s *scanner) errorf(pos token.Pos, format string, args ...any) *finding.Finding {
	s.Findings = append(s.Findings, invalid(finding.New(rule.MarkerInvalid, pos, format, args...)))
	return &s.Findings[len(s.Findings)-1]
}

// misspelled records an unknown word, with a fix if only one word can be meant.
func (s *scanner) misspelled(pos token.Pos, word string, candidates []string, format string, args ...any) *finding.Finding {
	f := s.errorf(pos, "%s%s", fmt.Sprintf(format, args...), spell.Hint(word, candidates, "; use one of "+strings.Join(candidates, ", ")))
	f.Fix = Respell(pos, word, candidates)
	return f
}

// Respell returns a fix for the misspelled word at pos, or nil unless it is a slip for the one candidate that is close to it.
func Respell(pos token.Pos, word string, candidates []string) *analysis.SuggestedFix {
	nearest := spell.Nearest(word, candidates)
	others := slices.DeleteFunc(slices.Clone(candidates), func(c string) bool { return c == nearest })
	if !spell.IsSlip(word, nearest) || !strings.EqualFold(word, nearest) && spell.Nearest(word, others) != "" {
		return nil
	}
	return finding.Replace("Replace with "+nearest, pos, pos+token.Pos(len(word)), nearest)
}

// homes says what each directive belongs on.
var homes = map[string]string{
	"tool": "function", "agent": "function", "graph": "function", "prompt": "function", "resource": "function",
	"edge": "function", "meta": "function",
	"param": "function", "register": "function or type", "enum": "type", "schema": "type or field", "union": "type", "options": "package",
}

func (s *scanner) scanFile(file *ast.File, groups []*ast.CommentGroup) {
	owners := Owners(file)
	done, owned := make(map[ast.Node]bool), make(map[ast.Node][]*ast.CommentGroup)
	for _, group := range groups {
		owned[owners[group]] = append(owned[owners[group]], group)
	}
	for _, group := range groups {
		owner := owners[group]
		for _, c := range group.List {
			d, ok := directive.Parse(c)
			switch {
			case !ok:
				s.checkNearMiss(c)
				s.checkBuriedIgnore(c, file, group)
			case d.Name == "ignore":
				s.addIgnore(d, file, group)
			case homes[d.Name] == "":
				s.misspelled(d.NamePos(), d.Name, directive.Names, "unknown directive %q", d.Name)
			case !belongs(d.Name, owner):
				s.errorf(d.Pos, "%s%s is not attached to the declaration of a %s, so it does nothing; put it in the comment right above one",
					directive.Prefix, d.Name, homes[d.Name])
			case !done[owner]:
				done[owner] = true
				s.scanOwner(file, owner, owned[owner])
			}
		}
	}
}

func (s *scanner) scanOwner(file *ast.File, owner ast.Node, groups []*ast.CommentGroup) {
	var list []directive.Directive
	for _, group := range groups {
		list = append(list, slices.DeleteFunc(directive.In(group), func(d directive.Directive) bool { return !belongs(d.Name, owner) })...)
	}
	if decl, ok := owner.(*ast.FuncDecl); ok {
		s.scanFunction(file, decl, list)
		return
	}
	if owner == file {
		s.readOptions(list)
		return
	}
	s.checkUnion(owner, list)
	isRegister := func(d directive.Directive) bool { return d.Name == "register" }
	if i := slices.IndexFunc(list, isRegister); i >= 0 {
		s.registerType(owner.(*ast.TypeSpec), slices.DeleteFunc(slices.Clone(list), func(d directive.Directive) bool { return !isRegister(d) }))
	}
	s.checkType(owner, slices.DeleteFunc(list, isRegister))
}

func belongs(name string, owner ast.Node) bool {
	switch owner.(type) {
	case *ast.FuncDecl:
		return strings.HasPrefix(homes[name], "function")
	case *ast.TypeSpec:
		return name == "enum" || name == "schema" || name == "union" || name == "register"
	case *ast.File:
		return name == "options"
	case *ast.Field:
		return name == "schema"
	}
	return false
}

// Owners maps each comment group to the package clause, function, type or struct field that it is attached to.
func Owners(file *ast.File) map[*ast.CommentGroup]ast.Node {
	owners := make(map[*ast.CommentGroup]ast.Node)
	for n := range ast.Preorder(file) {
		switch n := n.(type) {
		case *ast.File:
			owners[n.Doc] = n
		case *ast.FuncDecl:
			owners[n.Doc] = n
		case *ast.GenDecl:
			if n.Tok == token.TYPE && len(n.Specs) == 1 {
				owners[n.Doc] = n.Specs[0]
			}
		case *ast.TypeSpec:
			owners[n.Doc], owners[n.Comment] = n, n
		case *ast.StructType:
			for _, field := range n.Fields.List {
				owners[field.Doc], owners[field.Comment] = field, field
			}
		}
	}
	delete(owners, nil)
	return owners
}

// invalid returns a finding as one that stops the export.
func invalid(f finding.Finding) finding.Finding {
	f.Fatal = true
	return f
}

// asWarning moves a finding of [scanner.errorf] to a rule that does not stop the export.
func asWarning(f *finding.Finding, r *rule.Rule) { f.Rule, f.Level, f.Fatal = r, r.Level, false }

// Package marker gives directives their meaning, and finds those that have none.
package marker

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/marker/directive"
	"github.com/toolvet/toolvet/internal/spell"
)

// A Package is what the directives of one package declare.
type Package struct {
	Markers  []*Marker
	Wrappers map[*types.Func]*eval.Wrapper
	Ignores  []finding.Ignore
	Findings []finding.Finding
}

type scanner struct {
	*Package

	pass *analysis.Pass
}

// Scan reads the directives of a package.
func Scan(pass *analysis.Pass) *Package {
	s := &scanner{Package: &Package{Wrappers: make(map[*types.Func]*eval.Wrapper)}, pass: pass}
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
	s.Findings = append(s.Findings, finding.Finding{Check: "marker", Pos: pos, Message: fmt.Sprintf(format, args...), Fatal: true})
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
	"tool": "function", "agent": "function", "graph": "function", "edge": "function", "meta": "function",
	"param": "function", "register": "function", "enum": "type", "schema": "type or field",
}

func (s *scanner) scanFile(file *ast.File, groups []*ast.CommentGroup) {
	owners := Owners(file)
	done := make(map[ast.Node]bool)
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
				s.scanOwner(file, owner, groups, owners)
			}
		}
	}
}

func (s *scanner) scanOwner(file *ast.File, owner ast.Node, groups []*ast.CommentGroup, owners map[*ast.CommentGroup]ast.Node) {
	var list []directive.Directive
	for _, group := range groups {
		if owners[group] == owner {
			list = append(list, slices.DeleteFunc(directive.In(group), func(d directive.Directive) bool { return !belongs(d.Name, owner) })...)
		}
	}
	if decl, ok := owner.(*ast.FuncDecl); ok {
		s.scanFunction(file, decl, list)
	} else {
		s.checkType(owner, list)
	}
}

func belongs(name string, owner ast.Node) bool {
	switch owner.(type) {
	case *ast.FuncDecl:
		return homes[name] == "function"
	case *ast.TypeSpec:
		return name == "enum" || name == "schema"
	case *ast.Field:
		return name == "schema"
	}
	return false
}

// Owners maps each comment group to the function, type or struct field that it is attached to.
func Owners(file *ast.File) map[*ast.CommentGroup]ast.Node {
	owners := make(map[*ast.CommentGroup]ast.Node)
	for n := range ast.Preorder(file) {
		switch n := n.(type) {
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

// nearMiss matches a comment that starts as a directive would, but for spaces, capitals or the kind of comment.
var nearMiss = regexp.MustCompile(`^(?://|/\*)[\pZ]?(?i:toolvet)\pZ*:\pZ*(\pL+)`)

func (s *scanner) checkNearMiss(c *ast.Comment) {
	match := nearMiss.FindStringSubmatch(c.Text)
	if match == nil {
		return
	}
	name := strings.ToLower(match[1])
	meant := &ast.Comment{Text: directive.Prefix + name + strings.TrimSuffix(c.Text[len(match[0]):], "*/")}
	if d, ok := directive.Parse(meant); !ok || !looksMeant(d) {
		return
	}
	f := s.errorf(c.Slash, "%q is a comment, not a directive, so it does nothing; write %s%s", match[0], directive.Prefix, name)
	if f.Fatal = name != "ignore"; c.Text[1] == '/' {
		f.Fix = finding.Replace("Make it a directive", c.Slash, c.Slash+token.Pos(len(match[0])), directive.Prefix+name)
	}
}

var buriedIgnore = regexp.MustCompile(`\s//toolvet:ignore (` + strings.Join(finding.Checks, "|") + `) \S`)

// checkBuriedIgnore reports an ignore directive at the end of a comment that follows code. Elsewhere it may be prose.
func (s *scanner) checkBuriedIgnore(c *ast.Comment, file *ast.File, group *ast.CommentGroup) {
	if !buriedIgnore.MatchString(c.Text) {
		return
	}
	if start, _ := s.coverage(c.Slash, file, group); start != group.Pos() {
		s.errorf(c.Slash, "%signore follows other text in its comment, so it does nothing; put it on the line above", directive.Prefix).Fatal = false
	}
}

// looksMeant tells a directive's arguments from prose that happens to be wrapped before the name of one.
func looksMeant(d directive.Directive) bool {
	words := strings.Fields(d.Text)
	args, err := d.Args()
	stray := len(slices.DeleteFunc(args, func(arg directive.Arg) bool {
		return arg.Key != "" || arg.Quoted || slices.Contains(slices.Concat(toolFlags, registerKeys[:2], []string{"optional", "off"}), arg.Value)
	}))
	switch d.Name {
	case "ignore":
		return len(words) > 0 && slices.Contains(finding.Checks, words[0])
	case "schema":
		return strings.HasPrefix(d.Text, "{")
	case "param":
		return err == nil && stray == 1 && len(words) > 1
	case "edge":
		return err == nil && stray == 2 && !strings.HasSuffix(d.Text, ".")
	}
	return err == nil && stray == 0 && slices.Contains(directive.Names, d.Name)
}

func (s *scanner) addIgnore(d directive.Directive, file *ast.File, group *ast.CommentGroup) {
	words := strings.Fields(d.Text)
	switch {
	case len(words) > 0 && !slices.Contains(finding.Checks, words[0]):
		s.misspelled(d.TextPos, words[0], finding.Checks, "%signore names the unknown check %q", directive.Prefix, words[0]).Fatal = false
	case len(words) < 2:
		s.errorf(d.Pos, "%signore needs a check and a reason, so it does nothing; write %[1]signore %s why",
			directive.Prefix, cmp.Or(strings.Join(words, ""), "CHECK")).Fatal = false
	default:
		start, end := s.coverage(d.Pos, file, group)
		s.Ignores = append(s.Ignores, finding.Ignore{Check: words[0], Pos: d.Pos, Start: start, End: end})
	}
}

// coverage returns the source that an ignore directive covers: its own line if
// it follows code, and else its comment and whatever starts on the line below.
func (s *scanner) coverage(pos token.Pos, file *ast.File, group *ast.CommentGroup) (start, end token.Pos) {
	lines := s.pass.Fset.File(pos)
	line := func(pos token.Pos) int { return lines.PositionFor(pos, false).Line }
	start, end = group.Pos(), group.End()
	for n := range ast.Preorder(file) {
		switch n.(type) {
		case *ast.Comment, *ast.CommentGroup, *ast.File:
			continue
		}
		if n.Pos().IsValid() && n.Pos() < pos && (line(n.Pos()) == line(pos) || line(n.End()) == line(pos)) {
			if line(n.Pos()) == line(pos) {
				return lines.LineStart(line(pos)), max(n.End(), pos)
			}
			start = lines.LineStart(line(pos))
		} else if n.Pos().IsValid() && line(n.Pos()) == line(group.End())+1 && start == group.Pos() {
			end = max(end, n.End())
		}
	}
	return start, end
}

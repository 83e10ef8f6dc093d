package fix

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/toolvet/toolvet/internal/driver"
)

// A spelling is one place where a struct type is written out.
type spelling struct {
	start, end token.Position
	defines    bool // it is the definition of a named type
}

// Withhold takes away each fix that would change a struct's tags while a twin of it elsewhere keeps the old ones.
//
// Tags are part of a struct type's identity, so a test that passes an anonymous struct would no longer compile.
// A check sees one build of one package. This goes by syntax, through every Go file in the directories.
func Withhold(findings []driver.Finding, dirs []string, analysed func(name string) []byte) {
	if !slices.ContainsFunc(findings, func(f driver.Finding) bool { return f.Fix != nil }) {
		return
	}
	type pin struct{ spelling, twin spelling }
	pins := make(map[string][]pin) // by file
	for _, twins := range structSpellings(dirs, analysed) {
		for _, s := range twins {
			if i := slices.IndexFunc(twins, func(other spelling) bool { return other != s && (!s.defines || !other.defines) }); i >= 0 {
				pins[s.start.Filename] = append(pins[s.start.Filename], pin{s, twins[i]})
			}
		}
	}
	for i, f := range findings {
		if f.Fix == nil {
			continue
		}
		at := f.Fix.Edits[0].Start
		for _, p := range pins[at.Filename] {
			if p.spelling.start.Offset <= at.Offset && at.Offset < p.spelling.end.Offset && strings.Contains(f.Fix.Edits[0].Text, "`") {
				findings[i].Fix = nil
				findings[i].Withheld = fmt.Sprintf("its struct is also spelled out at %s:%d, and the tags of both must match", filepath.Base(p.twin.start.Filename), p.twin.start.Line)
			}
		}
	}
}

// structSpellings returns the struct types in some directories, grouped by the names and tags of their fields.
func structSpellings(dirs []string, analysed func(name string) []byte) map[string][]spelling {
	fset, groups := token.NewFileSet(), make(map[string][]spelling)
	for _, dir := range dirs {
		entries, _ := os.ReadDir(dir) // the go command has just listed it
		for _, entry := range entries {
			if filepath.Ext(entry.Name()) != ".go" {
				continue
			}
			name := filepath.Join(dir, entry.Name())
			text := analysed(name)
			if text == nil { // it is a test, or for another platform
				text, _ = os.ReadFile(name)
			}
			file, err := parser.ParseFile(fset, name, text, parser.SkipObjectResolution)
			if err != nil {
				continue // it does not compile now either
			}
			defined := make(map[ast.Expr]bool)
			for n := range ast.Preorder(file) {
				switch n := n.(type) {
				case *ast.TypeSpec:
					defined[n.Type] = !n.Assign.IsValid()
				case *ast.StructType:
					key := fieldsOf(n)
					groups[key] = append(groups[key], spelling{fset.PositionFor(n.Pos(), false), fset.PositionFor(n.End(), false), defined[n]})
				}
			}
		}
	}
	return groups
}

// fieldsOf spells a struct's fields. It leaves out all of a type but its last name, since each package has its own way to write the rest.
func fieldsOf(s *ast.StructType) string {
	var text strings.Builder
	for _, field := range s.Fields.List {
		last, tag := "", ""
		for n := range ast.Preorder(field.Type) {
			if id, ok := n.(*ast.Ident); ok {
				last = id.Name
			}
		}
		if field.Tag != nil {
			tag, _ = strconv.Unquote(field.Tag.Value) // the parser has taken it for a string
		}
		for i := range max(1, len(field.Names)) {
			if field.Names != nil {
				text.WriteString(field.Names[i].Name)
			}
			fmt.Fprintf(&text, " %s %q;", last, tag)
		}
	}
	return text.String()
}

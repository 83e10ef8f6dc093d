package lsp

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/driver"
	"github.com/toolvet/toolvet/internal/schema"
	"github.com/toolvet/toolvet/manifest"
)

// An index has a module's entries, and the places in its source that stand for them.
type index struct {
	texts    map[string][]byte // that the offsets are in
	items    []*item
	mentions map[string][]mention // by file
}

// An item is an entry as the document has it.
type item struct {
	*manifest.Entry

	kind      kinds.Kind
	records   []*fragment.Record // the accounts of it, which have its gaps and its effects
	file      string
	line, col int
}

// A mention is a name or a literal that stands for some entries.
type mention struct {
	start, end int
	items      []*item
}

func newIndex(result *driver.Result, texts map[string][]byte) *index {
	x := &index{texts: texts, mentions: make(map[string][]mention)}
	doc, places, _ := fragment.Merge(result.Fragments) // its faults are among the findings
	if doc == nil {
		return x
	}
	byLabel, byText := make(map[string]*item), make(map[string][]*item)
	for _, section := range kinds.Sections {
		for _, e := range section.Sorted(doc) {
			at := places[e]
			it := &item{Entry: e, kind: section.Kind, file: filepath.Join(result.Dirs[at.Package], at.File), line: at.Line, col: at.Col}
			x.items, byLabel[entry.Label(it.kind, kinds.Key(e))], byText[kinds.Key(e)] = append(x.items, it), it, append(byText[kinds.Key(e)], it)
		}
	}
	for _, r := range fragment.Records(result.Fragments) {
		if it := byLabel[r.Label()]; it != nil {
			it.records = append(it.records, r)
		}
	}
	byObject, byLine := declarations(result, byLabel)
	for _, p := range result.Packages {
		for _, file := range p.Syntax {
			x.addMentions(p, file, byText, byObject, byLine)
		}
	}
	return x
}

// A propertyLine is where a handwritten schema names a property.
type propertyLine struct {
	pkg, file string
	line      int
	name      string
}

// declarations returns the entries that each marked function, field of an input and handwritten property belongs to.
func declarations(result *driver.Result, byLabel map[string]*item) (map[types.Object][]*item, map[propertyLine][]*item) {
	byObject, byLine := make(map[types.Object][]*item), make(map[propertyLine][]*item)
	for _, p := range result.Packages {
		for _, e := range p.Declared.Entries {
			it := byLabel[e.Label()]
			if it == nil {
				continue
			}
			if e.Marked() {
				addOnce(byObject, types.Object(e.Func), it)
			}
			for _, field := range cmp.Or(e.Input, new(schema.Result)).Fields {
				addOnce(byObject, types.Object(field.Var.Origin()), it)
			}
			for path, at := range e.PropertySpots {
				addOnce(byLine, propertyLine{at.Place.Package, at.Place.File, at.Place.Line, path[strings.LastIndexByte(path, '.')+1:]}, it)
			}
		}
	}
	return byObject, byLine
}

func addOnce[K comparable](lists map[K][]*item, key K, it *item) {
	if !slices.Contains(lists[key], it) {
		lists[key] = append(lists[key], it)
	}
}

func (x *index) addMentions(p fragment.Loaded, file *ast.File, byText map[string][]*item, byObject map[types.Object][]*item, byLine map[propertyLine][]*item) {
	source := p.Fset.File(file.FileStart)
	for n := range ast.Preorder(file) {
		var items []*item
		var value constant.Value
		switch n := n.(type) {
		case *ast.BasicLit:
			value = p.TypesInfo.Types[n].Value
		case *ast.Ident:
			object := p.TypesInfo.ObjectOf(n)
			if c, isConstant := object.(*types.Const); isConstant {
				value = c.Val()
			}
			items = byObject[object]
		}
		if value != nil && value.Kind() == constant.String {
			name := constant.StringVal(value)
			items = byLine[propertyLine{p.PkgPath, filepath.Base(source.Name()), source.Line(n.Pos()), name}]
			if items == nil {
				items = byText[name]
			}
		}
		if items != nil {
			x.mentions[source.Name()] = append(x.mentions[source.Name()], mention{source.Offset(n.Pos()), source.Offset(n.End()), items})
		}
	}
}

// symbols returns the entries whose names have a text, whatever its case.
func (s *server) symbols(query string) []symbol {
	symbols := []symbol{}
	for _, m := range s.modules {
		x := cmp.Or(m.view.index, new(index))
		for _, it := range x.items {
			t, name := text(x.texts[it.file]), kinds.Key(it.Entry)
			if t == nil || it.kind == kinds.Server || !strings.Contains(strings.ToLower(name), strings.ToLower(query)) {
				continue
			}
			found := symbol{name, functionSymbol, location{s.uriOf(it.file), t.tokenAt(t.offsetAt(it.line, it.col))}, string(it.kind)}
			if !slices.Contains(symbols, found) {
				symbols = append(symbols, found)
			}
		}
	}
	return symbols
}

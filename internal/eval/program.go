package eval

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/toolvet/toolvet/internal/gosrc/source"
	"github.com/toolvet/toolvet/internal/gosrc/typeref"
)

// A Program evaluates the code of one package.
type Program struct {
	pass    *analysis.Pass
	info    *types.Info
	model   *Model
	imports [][]*Func // each sorted by ID

	declarations map[string]*declaration
	order        []*declaration
	ids          map[types.Object]string
	written      map[string]bool     // the variables that code is seen to write to
	writers      map[string][]string // by variable, the functions whose evaluation wrote through it
	derived      map[string]*typeutil.Map
}

type state uint8

const (
	unvisited state = iota
	visiting
	visited
)

// A declaration is a function or variable of the package.
type declaration struct {
	id, name string
	object   types.Object
	body     *ast.BlockStmt
	wrapper  *Wrapper

	pointerHelper bool

	value                  ast.Expr
	valueIndex, valueCount int // if value has several results
	embedded               *string

	summary            *summary
	state              state
	relevant, followed bool
	defines            bool     // it builds or registers a tool, itself or through what it uses
	globals            []string // those that its evaluation read
	fn                 *Func
	events             []*Event
}

func (d *declaration) code() ast.Node {
	if d.body != nil {
		return d.body
	}
	return d.value
}

// NewProgram prepares a package for evaluation. Imports holds what
// [Program.Exports] returned for each package that it imports.
func NewProgram(pass *analysis.Pass, model *Model, imports [][]*Func, wrappers map[*types.Func]*Wrapper) *Program {
	p := newProgram(pass, model)
	p.imports = imports
	for _, file := range source.Files(pass) {
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				if fn, ok := p.info.Defs[decl.Name].(*types.Func); ok && (decl.Body != nil || wrappers[fn] != nil) {
					p.add(&declaration{name: typeref.FuncName(fn), object: fn, body: decl.Body, wrapper: wrappers[fn], pointerHelper: IsPointerHelper(decl)})
				}
			case *ast.GenDecl:
				p.addVariables(decl)
			}
		}
	}
	return p
}

func newProgram(pass *analysis.Pass, model *Model) *Program {
	return &Program{
		pass: pass, info: pass.TypesInfo, model: model,
		declarations: make(map[string]*declaration), ids: make(map[types.Object]string),
		writers: make(map[string][]string), derived: make(map[string]*typeutil.Map),
	}
}

func (p *Program) add(d *declaration) {
	d.id = p.pass.Pkg.Path() + "." + d.name
	for p.declarations[d.id] != nil { // init and _ may repeat
		d.id += "'"
	}
	p.declarations[d.id] = d
	p.order = append(p.order, d)
}

func (p *Program) addVariables(decl *ast.GenDecl) {
	for _, spec := range decl.Specs {
		spec, ok := spec.(*ast.ValueSpec)
		if !ok || decl.Tok != token.VAR {
			continue
		}
		for i, name := range spec.Names {
			d := &declaration{name: name.Name, object: p.info.Defs[name]}
			switch len(spec.Values) {
			case 0:
				d.embedded = p.embedded(d.object, decl.Doc, spec.Doc)
			case len(spec.Names):
				d.value = spec.Values[i]
			default:
				d.value, d.valueIndex, d.valueCount = spec.Values[0], i, len(spec.Names)
			}
			if d.object != nil && (d.value != nil || d.embedded != nil) {
				p.add(d)
			}
		}
	}
}

// embedded returns the content of a go:embed variable, or nil.
//
// The file is read directly, since drivers do not offer it. That is safe under
// go vet, whose cache key covers a package's embedded files.
func (p *Program) embedded(v types.Object, docs ...*ast.CommentGroup) *string {
	for _, doc := range docs {
		if doc == nil || v == nil || kindOf(v.Type()) != KindString && !isBytes(v.Type()) {
			continue
		}
		for _, c := range doc.List {
			directive, ok := ast.ParseDirective(c.Slash, c.Text)
			args, err := directive.ParseArgs()
			if !ok || err != nil || directive.Tool != "go" || directive.Name != "embed" || len(args) != 1 {
				continue
			}
			name := filepath.Join(filepath.Dir(p.pass.Fset.Position(c.Slash).Filename), filepath.FromSlash(args[0].Arg))
			if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() && info.Size() <= maxString {
				if data, err := os.ReadFile(name); err == nil {
					return new(string(data))
				}
			}
		}
	}
	return nil
}

func (p *Program) imported(id string) *Func {
	for _, funcs := range p.imports {
		if i, ok := slices.BinarySearchFunc(funcs, id, func(fn *Func, id string) int { return strings.Compare(fn.ID, id) }); ok {
			return funcs[i]
		}
	}
	return nil
}

// callee returns the function or variable with the given ID, if it is one to follow.
func (p *Program) callee(id string) *Func {
	d := p.declarations[id]
	if d == nil {
		return p.imported(id)
	}
	if !p.followed(d) {
		return nil
	}
	return p.lower(d)
}

func (p *Program) variable(id string) *Func {
	p.isWritten(id) // the machine reads p.written
	return p.callee(id)
}

func (p *Program) relevant(d *declaration) bool { p.visit(d); return d.relevant }
func (p *Program) followed(d *declaration) bool { p.visit(d); return d.followed }

// unfinished reports whether fn is part of a cycle of calls that is still being evaluated.
func (p *Program) unfinished(fn *Func) bool {
	d := p.declarations[fn.ID]
	return d != nil && d.state != visited
}

// visit evaluates a declaration, after all that it uses, and decides whether its users follow it.
func (p *Program) visit(d *declaration) {
	if d.state != unvisited {
		return
	}
	d.state = visiting
	defer func() { d.state = visited }()
	if d.wrapper != nil || d.embedded != nil {
		d.relevant, d.defines, d.followed = d.wrapper != nil, d.wrapper != nil, true
		return
	}
	uses := p.summaryOf(d)
	if d.relevant = p.touchesModel(uses); !d.relevant {
		d.followed = d.value != nil && d.code().End()-d.code().Pos() <= maxHelperSize || p.isHelper(uses, d.code())
		return
	}
	// Code that only reads or edits the tools that it is given has no events of its own.
	if d.defines = uses.defines || slices.ContainsFunc(uses.refs, p.leadsToDefinition); d.defines {
		p.run(d)
	}

	d.followed = d.body == nil || p.worthFollowing(d.object.Type().(*types.Signature), d.events)
}

func (p *Program) leadsToDefinition(id string) bool {
	if d := p.declarations[id]; d != nil {
		return d.followed && (d.defines || d.relevant && d.body == nil)
	}
	fn := p.imported(id)
	return fn != nil && fn.Defines || p.model.Builtins[id] != nil
}

// maxTable is the number of fixed tools above which a function is followed only if it returns them in a plain list or map.
const maxTable = 16

// worthFollowing reports whether a caller can learn more from a function than the function's own events tell.
func (p *Program) worthFollowing(sig *types.Signature, events []*Event) bool {
	var first types.Type = sig.Results()
	if sig.Results().Len() > 0 {
		first = sig.Results().At(0).Type()
	}
	open := 0
	for _, e := range events {
		if e.open {
			open++
		}
	}
	if len(events)-open > maxTable {
		// A large registry goes through filters and builders, which would cost much and lose its tools.
		return (kindOf(first) == KindList || kindOf(first) == KindMap) && p.carriesModel(first, 5) || open > maxTable
	}
	return open > 0 || len(events) == 0 && p.isData(first) ||
		p.carriesModel(sig, 6) || sig.Recv() != nil && p.carriesModel(sig.Recv().Type(), 5)
}

// isData reports whether a result of type t may be a description or a schema.
func (p *Program) isData(t types.Type) bool {
	kind := kindOf(t)
	return kind == KindString || kind == KindMap || kind == KindList || types.Identical(t.Underlying(), types.NewInterfaceType(nil, nil))
}

func (p *Program) noteWriter(variable, writer string) {
	if !slices.Contains(p.writers[variable], writer) {
		p.writers[variable] = append(p.writers[variable], writer)
	}
}

func (p *Program) derive(t types.Type, key string, derive func(types.Type) *Schema) *Schema {
	if p.derived[key] == nil {
		p.derived[key] = new(typeutil.Map)
	}
	s, ok := p.derived[key].At(t).(*Schema)
	if !ok {
		s = derive(t)
		p.derived[key].Set(t, s)
	}
	return s
}

// Events evaluates the package, and returns the events of each function and variable, in source order.
func (p *Program) Events() []*Event {
	for _, d := range p.order {
		p.visit(d)
	}
	var events []*Event
	// A write through a variable that only evaluation revealed may spoil what was read from it before.
	for _, d := range p.order {
		if slices.ContainsFunc(d.globals, func(id string) bool { return p.writers[id] != nil }) {
			p.run(d)
		}
		events = append(events, d.events...)
	}
	return events
}

// Exports returns, sorted by ID, the exported functions and variables that an
// importer should follow, with all that they use from any package.
func (p *Program) Exports() []*Func {
	return p.export(func(d *declaration) bool { return p.followed(d) && (d.relevant || p.mayDescribe(d)) })
}

// PointerHelpers is like [Program.Exports], for a dependency of which nothing else is followed.
func (p *Program) PointerHelpers() []*Func {
	return p.export(func(d *declaration) bool { return d.pointerHelper })
}

func (p *Program) export(wanted func(*declaration) bool) []*Func {
	funcs := make(map[string]*Func)
	var add func(id string)
	add = func(id string) {
		if funcs[id] == nil {
			if fn := p.callee(id); fn != nil {
				funcs[id] = fn
				fn.Body.references(add)
			}
		}
	}
	for _, d := range p.order {
		if d.object.Exported() && wanted(d) {
			add(d.id)
		}
	}
	for id := range p.writers {
		if d := p.declarations[id]; d != nil && d.fn != nil {
			d.fn.Mutable = true
		}
	}
	return slices.SortedFunc(maps.Values(funcs), func(a, b *Func) int { return strings.Compare(a.ID, b.ID) })
}

// mayDescribe reports whether a helper could supply part of a definition, or add to one.
func (p *Program) mayDescribe(d *declaration) bool {
	sig, ok := d.object.Type().(*types.Signature)
	if !ok {
		return !types.IsInterface(d.object.Type())
	}
	if sig.Results().Len() == 0 {
		return sig.Params().Len() > 0 && kindOf(sig.Params().At(0).Type()) == KindMap
	}
	return true
}

// IsPointerHelper reports whether a function only returns the address of its parameter.
func IsPointerHelper(fn *ast.FuncDecl) bool {
	params := fn.Type.Params
	if fn.Body == nil || fn.Recv != nil || len(fn.Body.List) != 1 || params.NumFields() != 1 || params.List[0].Names == nil {
		return false
	}
	ret, ok := fn.Body.List[0].(*ast.ReturnStmt)
	if !ok || len(ret.Results) != 1 {
		return false
	}
	address, ok := ret.Results[0].(*ast.UnaryExpr)
	if !ok || address.Op != token.AND {
		return false
	}
	id, ok := address.X.(*ast.Ident)
	return ok && id.Name == params.List[0].Names[0].Name
}

// Returned returns the frozen result of a method that calls nothing but the model's functions.
func Returned(pass *analysis.Pass, model *Model, decl *ast.FuncDecl) Value {
	p := newProgram(pass, model)
	d := &declaration{object: p.info.Defs[decl.Name], body: decl.Body, state: visited}
	fn := p.lower(d)
	m := p.newMachine(fn)
	return m.freeze(m.enter(fn, m.newFrame(fn, nil), m.params(fn)))
}

package marked

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/discover/marker"
	"github.com/toolvet/toolvet/internal/gosrc/doctext"
	"github.com/toolvet/toolvet/internal/gosrc/typeinfo"
	"github.com/toolvet/toolvet/internal/gosrc/typeref"
	"github.com/toolvet/toolvet/internal/schema"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// isContext also takes a framework's own context, which embeds the standard one.
func isContext(t types.Type) bool {
	if typeref.Name(t) == "context.Context" {
		return true
	}
	method, _, _ := types.LookupFieldOrMethod(t, false, nil, "Deadline")
	return method != nil && method.Pkg().Path() == "context"
}

func (s *deriver) input() {
	args := slices.DeleteFunc(slices.Collect(s.Func.Signature().Params().Variables()), func(v *types.Var) bool {
		if isContext(v.Type()) {
			if typeref.Name(v.Type()) != "context.Context" {
				s.Binding.UsesProtocolTypes, s.Binding.RegistryCannotCall = true, true
			}
			return true
		}
		return s.isProtocol(v)
	})
	opts := s.in(schema.Input)
	switch t := s.marker.InputType; {
	case t != nil:
		s.checkInputType(t, args)
		s.object(t, args)
	case len(args) == 1 && schema.IsObject(args[0].Type(), opts):
		s.object(args[0].Type(), args)
	default:
		s.Input = schema.OfParams(s.properties(args), opts)
	}
	if root := s.Input.Schema; root.HasType("object") && root.Get("properties") == nil {
		root.Members = slices.Insert(root.Members, 1, jsontree.Member{Key: "properties", Value: jsontree.Object()})
	}
	s.InputSchema = s.Input.Schema.Raw()
	s.note("input_schema", s.Input)
}

func (s *deriver) checkInputType(t types.Type, args []*types.Var) {
	switch {
	case s.Kind == kinds.Graph: // its function may only build it
	case !schema.IsObject(t, s.in(schema.Input)):
		s.problem(entry.InputNotObject, t)
	case len(args) == 0 && s.Binding.UsesProtocolTypes:
	case len(args) != 1 || !holds(args[0].Type(), t):
		s.problem(entry.InputNotReceived, t)
	case types.IsInterface(args[0].Type()):
		s.Binding.Input = t
		if !types.AssignableTo(t, args[0].Type()) {
			s.Binding.Input = types.NewPointer(t)
		}
	}
}

// object derives the input from the one type that is the whole argument object.
func (s *deriver) object(t types.Type, args []*types.Var) {
	s.Input = schema.Of(t, s.in(schema.Input))
	for _, p := range s.marker.Params {
		s.mismatch(s.marker.ParamOfObject(p, t))
	}
	properties := s.Input.Schema.Get("properties")
	var names []string
	for _, m := range properties.Pairs() {
		names = append(names, m.Key)
	}
	find := func(name string) int {
		return slices.IndexFunc(s.Input.Fields, func(f *schema.Field) bool { return f.Parent == nil && (f.Name == name || f.Var.Name() == name) })
	}
	for _, arg := range s.marker.Doc.Entries(func(name string) bool { return find(name) >= 0 }) {
		switch i := find(arg.Name); {
		case i >= 0 && s.Input.Fields[i].Description == "":
			s.Input.Fields[i].Description = arg.Description
			schema.Describe(properties.Get(s.Input.Fields[i].Name), arg.Description)
		case i >= 0:
		case len(args) == 1 && args[0].Name() == arg.Name && s.Input.Schema != nil:
			schema.Describe(s.Input.Schema, arg.Description)
		case schema.JSONType(typeref.Deref(t)) == "object" && s.Input.Schema.Get("additionalProperties").IsFalse():
			s.checkArg(arg, names)
		}
	}
}

// properties describes each parameter as a property.
func (s *deriver) properties(args []*types.Var) []*schema.Field {
	sig := s.Func.Signature()
	syntax, comments := s.comments(s.marker.Decl.Type.Params)
	var fields []*schema.Field
	var names []string
	s.Binding.Params = []string{}
	documented := s.marker.Doc.Entries(func(name string) bool {
		return slices.ContainsFunc(args, func(v *types.Var) bool { return v.Name() == name }) ||
			slices.ContainsFunc(s.marker.Params, func(p *marker.Param) bool { return p.JSONName == name })
	})
	for i, v := range args {
		if v.Name() == "" || v.Name() == "_" {
			s.SignatureProblems = append(s.SignatureProblems, entry.SignatureProblem{Code: entry.UnnamedParameter, Type: v.Type(), Index: i, Pos: v.Pos()})
			continue
		}
		f := &schema.Field{Var: v, Name: v.Name(), Path: v.Name(), Field: typeinfo.Field{Editable: true, Syntax: syntax[v]}}
		f.Doc, f.Optional = comments[syntax[v]], sig.Variadic() && v == sig.Params().At(sig.Params().Len()-1)
		explicit := ""
		for _, p := range s.marker.Params {
			if p.Name == v.Name() {
				f.Name, f.Keywords, f.Optional, explicit = cmp.Or(p.JSONName, f.Name), p.Keywords, f.Optional || p.Optional, p.Description
			}
		}
		for _, arg := range documented {
			if arg.Name == v.Name() || arg.Name == f.Name {
				explicit = cmp.Or(explicit, arg.Description)
			}
		}
		f.Description = explicit
		if slices.Contains(s.Binding.Params, f.Name) {
			s.mismatch(s.marker.RepeatedJSONName(f.Name))
		}
		fields, names, s.Binding.Params = append(fields, f), append(names, v.Name()), append(s.Binding.Params, f.Name)
	}
	for _, p := range s.marker.Params {
		if !slices.Contains(names, p.Name) {
			s.mismatch(s.marker.UnknownParam(p, names))
		}
	}
	for _, arg := range documented {
		s.checkArg(arg, slices.Concat(names, s.Binding.Params))
	}
	return fields
}

// checkArg reports an entry of the Args: section that describes nothing.
func (s *deriver) checkArg(arg doctext.Arg, names []string) {
	isParam := func(v *types.Var) bool { return v.Name() == arg.Name }
	if slices.Contains(names, arg.Name) || slices.ContainsFunc(slices.Collect(s.Func.Signature().Params().Variables()), isParam) {
		return
	}
	s.mismatch(s.marker.StrayEntry(arg, "Args:", "arguments", names))
}

// comments returns the syntax of each variable in a list of parameters or
// results, and the comment of each, which the parser does not attach.
func (s *deriver) comments(list *ast.FieldList) (map[*types.Var]*ast.Field, map[*ast.Field]string) {
	syntax, comments := make(map[*types.Var]*ast.Field), make(map[*ast.Field]string)
	for _, field := range list.List {
		for _, name := range field.Names {
			if v, ok := s.pass.TypesInfo.Defs[name].(*types.Var); ok {
				syntax[v] = field
			}
		}
	}
	line := func(pos token.Pos) int { return s.pass.Fset.Position(pos).Line }
	groups := s.marker.File.Comments
	first, _ := slices.BinarySearchFunc(groups, list.Opening, func(g *ast.CommentGroup, pos token.Pos) int { return int(g.Pos() - pos) })
	for _, group := range groups[first:] {
		if group.Pos() > list.Closing {
			break
		}
		// The first field that starts after the comment.
		next, _ := slices.BinarySearchFunc(list.List, group.Pos(), func(f *ast.Field, pos token.Pos) int { return int(f.Pos() - pos) })
		switch {
		case next > 0 && line(list.List[next-1].End()) >= line(group.Pos()):
			comments[list.List[next-1]] = cmp.Or(comments[list.List[next-1]], doctext.Text(group))
		case next < len(list.List) && (line(group.Pos()) > line(list.Opening) || line(group.End()) == line(list.List[next].Pos())):
			comments[list.List[next]] = doctext.Text(group)
		}
	}
	return syntax, comments
}

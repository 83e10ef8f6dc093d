package marker

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/toolvet/toolvet/internal/discover/marker/directive"
	"github.com/toolvet/toolvet/internal/support/spell"
)

// A Wrapper is what //toolvet:register says of a function. Indexes are -1 if absent.
type Wrapper struct {
	Kind, Dialect     string
	RequiredByTag     bool
	Name, Description int // of the parameters, counting the receiver
	Input, Output     int // of the type parameters
	// Members is set instead for a directive on a type.
	Members *Members
}

// Members names the fields or methods in which a type of the program's own describes a tool. All but Name may be empty.
type Members struct{ Name, Description, Input, Output string }

var registerKeys = []string{"tool", "agent", "name", "description", "input", "output", "dialect", "required"}

// register reads the register directives of a wrapper function.
func (b *builder) register(list []directive.Directive) {
	sig := b.Func.Signature()
	var params, typeParams []string
	if sig.Recv() != nil {
		params = append(params, "")
	}
	for param := range sig.Params().Variables() {
		name := ""
		if basic, ok := param.Type().Underlying().(*types.Basic); ok && basic.Info()&types.IsString != 0 {
			name = param.Name()
		}
		params = append(params, name)
	}
	for _, list := range []*types.TypeParamList{sig.RecvTypeParams(), sig.TypeParams()} {
		for param := range list.TypeParams() {
			typeParams = append(typeParams, param.Obj().Name())
		}
	}

	w := &Wrapper{Name: -1, Description: -1, Input: -1, Output: -1}
	faults := len(b.Findings)
	for _, d := range list {
		args, _ := b.args(d)
		for _, arg := range args {
			switch key, _ := b.key(arg, d.Name, registerKeys, registerKeys[:2]); key {
			case "tool", "agent":
				w.Kind = key
			case "name":
				w.Name = b.choose(arg, params, "string parameter")
			case "description":
				w.Description = b.choose(arg, params, "string parameter")
			case "input":
				w.Input = b.choose(arg, typeParams, "type parameter")
			case "output":
				w.Output = b.choose(arg, typeParams, "type parameter")
			case "dialect":
				b.choose(arg, []string{"google", "invopop"}, "dialect")
				w.Dialect = arg.Value
			case "required":
				w.RequiredByTag = b.choose(arg, []string{"tag"}, "rule") == 0
			}
		}
	}
	switch {
	case len(b.Findings) > faults:
	case w.Kind == "" || w.Name < 0 || w.Input < 0 || w.Dialect == "":
		b.errorf(list[0].Pos, "%sregister is incomplete; write tool or agent, then name=PARAM description=PARAM input=TYPEPARAM dialect=google|invopop", directive.Prefix)
	case w.RequiredByTag && w.Dialect != "invopop":
		b.errorf(list[0].Pos, "%sregister has required=tag, which only invopop can do; remove it", directive.Prefix)
	default:
		b.Wrappers[b.Func] = w
	}
}

// choose returns the index of an argument's value among the choices, of which the empty ones cannot be chosen.
func (b *builder) choose(arg directive.Arg, choices []string, what string) int {
	i := slices.Index(choices, arg.Value)
	if i >= 0 && arg.Value != "" {
		return i
	}
	valid := slices.DeleteFunc(slices.Clone(choices), func(choice string) bool { return choice == "" })
	if len(valid) == 0 {
		b.errorf(arg.Pos, "%s=%s needs a %s, and %s has none; add one", arg.Key, arg.Value, what, b.Func.Name())
	} else if f := b.misspelled(arg.Pos+token.Pos(len(arg.Key)+len("=")), arg.Value, valid, "%s=%s names no %s", arg.Key, arg.Value, what); arg.Quoted {
		f.Fix = nil
	}
	return -1
}

// registerType reads the register directives of a struct or an interface.
func (s *scanner) registerType(spec *ast.TypeSpec, list []directive.Directive) {
	obj := s.pass.TypesInfo.Defs[spec.Name]
	if obj == nil {
		return
	}
	choices, b := membersOf(obj.Type()), &builder{scanner: s, given: make(map[string]bool)}
	w, faults := &Wrapper{Members: new(Members)}, len(s.Findings)
	targets := map[string]*string{"name": &w.Members.Name, "description": &w.Members.Description, "input": &w.Members.Input, "output": &w.Members.Output}
	for _, d := range list {
		args, _ := b.args(d)
		for _, arg := range args {
			switch key, _ := b.key(arg, d.Name, registerKeys[:6], registerKeys[:2]); {
			case key == "tool" || key == "agent":
				w.Kind = key
			case targets[key] == nil:
			case slices.Contains(choices, arg.Value):
				*targets[key] = arg.Value
			default:
				s.errorf(arg.Pos, "%s=%s names no field of %s, and no method of it without parameters%s", key, arg.Value, obj.Name(), spell.Hint(arg.Value, choices, ""))
			}
		}
	}
	switch {
	case len(s.Findings) > faults:
	case w.Kind == "" || w.Members.Name == "":
		s.errorf(list[0].Pos, "%sregister is incomplete; write tool or agent, then name=, description= and input= with fields or methods", directive.Prefix)
	default:
		s.Wrappers[obj] = w
	}
}

// membersOf returns the names of a type's own fields, and of its methods that take nothing and return something.
func membersOf(t types.Type) (names []string) {
	if fields, ok := t.Underlying().(*types.Struct); ok {
		for field := range fields.Fields() {
			names = append(names, field.Name())
		}
	}
	for _, selection := range typeutil.IntuitiveMethodSet(t, nil) {
		if sig := selection.Type().(*types.Signature); sig.Params().Len() == 0 && sig.Results().Len() > 0 {
			names = append(names, selection.Obj().Name())
		}
	}
	return names
}

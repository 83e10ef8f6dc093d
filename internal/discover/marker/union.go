package marker

import (
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/discover/marker/directive"
	"github.com/toolvet/toolvet/internal/gosrc/source"
	"github.com/toolvet/toolvet/internal/gosrc/typeinfo"
	"github.com/toolvet/toolvet/internal/gosrc/typeref"
)

// Union returns what the union directives in a list say of a type, or nil if there are none.
// Its error continues a sentence that starts with the directive.
func Union(pass *analysis.Pass, obj *types.TypeName, list []directive.Directive) (*typeinfo.Union, error) {
	list = named(list, "union")
	if len(list) == 0 {
		return nil, nil //nolint:nilnil // most types have none
	}
	iface, isInterface := obj.Type().Underlying().(*types.Interface)
	if t, isNamed := obj.Type().(*types.Named); !isInterface || !isNamed || t.TypeParams() != nil || obj.Parent() != obj.Pkg().Scope() {
		return nil, fmt.Errorf("is on %s, which is no plain interface type at the top of its package; remove it", obj.Name())
	}
	u := &unionBuilder{pass: pass, iface: iface}
	for _, d := range list {
		args, err := d.Args()
		if err != nil {
			return nil, fmt.Errorf("is malformed: %w", err)
		}
		for _, arg := range args {
			if err := u.read(arg); err != nil {
				return nil, err
			}
		}
	}
	if u.Key == "" {
		u.Key = "type"
	}
	if u.Variants == nil && !iface.Empty() {
		u.addImplementations()
	}
	if u.Variants == nil {
		return nil, fmt.Errorf("is on %s, for which no variant is found; name each, as in card=Card", obj.Name())
	}
	return &u.Union, nil
}

type unionBuilder struct {
	typeinfo.Union

	pass    *analysis.Pass
	iface   *types.Interface
	structs []types.Type
}

func (u *unionBuilder) read(arg directive.Arg) error {
	switch {
	case arg.Key == "":
		return fmt.Errorf("has the stray word %q; write key=PROPERTY, and TAG=TYPE for each variant", arg.Value)
	case arg.Key == "key" && u.Key == "":
		u.Key = arg.Value
		if u.Key == "" {
			return errors.New("has an empty key; name a property")
		}
		return nil
	}
	tv, err := types.Eval(u.pass.Fset, u.pass.Pkg, arg.Pos, "[]"+arg.Value) // only a complete type can stand there
	slice, isType := tv.Type.(*types.Slice)
	if err != nil || !isType {
		return fmt.Errorf("has %s=%s, which is not a type in this file; correct it", arg.Key, arg.Value)
	}
	return u.add(arg.Key, slice.Elem())
}

func (u *unionBuilder) add(tag string, t types.Type) error {
	base := types.Unalias(typeref.Deref(t))
	_, isStruct := base.Underlying().(*types.Struct)
	if !types.Implements(t, u.iface) {
		t = types.NewPointer(t)
	}
	switch _, isNamed := base.(*types.Named); {
	case !isStruct || !isNamed:
		return fmt.Errorf("has the variant %s, which is no named struct, so it has no place for the key; wrap it in one", typeref.String(base))
	case !types.Implements(t, u.iface):
		return fmt.Errorf("has the variant %s, which does not implement the interface; add its methods", typeref.String(base))
	case slices.ContainsFunc(u.Variants, func(v typeinfo.Variant) bool { return v.Tag == tag }):
		return fmt.Errorf("gives %s twice; remove one", tag)
	case slices.ContainsFunc(u.structs, func(other types.Type) bool { return types.Identical(other, base) }):
		return fmt.Errorf("has the variant %s twice, so a result could have either tag; keep one", typeref.String(base))
	}
	u.structs, u.Variants = append(u.structs, base), append(u.Variants, typeinfo.Variant{Tag: tag, Type: typeref.Of(t, u.pass.Pkg)})
	return nil
}

// addImplementations adds the package's structs that implement the interface, in the order of their names.
func (u *unionBuilder) addImplementations() {
	for _, name := range u.pass.Pkg.Scope().Names() {
		obj, ok := u.pass.Pkg.Scope().Lookup(name).(*types.TypeName)
		if !ok || obj.IsAlias() || source.InTest(u.pass.Fset, obj.Pos()) {
			continue
		}
		if t, ok := obj.Type().(*types.Named); ok && t.TypeParams() == nil && !u.embedsInterface(t) {
			_ = u.add(name, t) // most types are no variant
		}
	}
}

// embedsInterface reports whether a struct only wraps a value of the union.
func (u *unionBuilder) embedsInterface(t types.Type) bool {
	fields, ok := t.Underlying().(*types.Struct)
	return ok && slices.ContainsFunc(slices.Collect(fields.Fields()), func(f *types.Var) bool { return f.Embedded() && f.Type().Underlying() == u.iface })
}

func (s *scanner) checkUnion(owner ast.Node, list []directive.Directive) {
	spec, ok := owner.(*ast.TypeSpec)
	if !ok {
		return
	}
	if obj, ok := s.pass.TypesInfo.Defs[spec.Name].(*types.TypeName); ok {
		if _, err := Union(s.pass, obj, list); err != nil {
			s.errorf(named(list, "union")[0].Pos, "%sunion %v", directive.Prefix, err)
		}
	}
}

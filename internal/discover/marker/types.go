package marker

import (
	"errors"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/discover/marker/directive"
	"github.com/toolvet/toolvet/internal/gosrc/typeinfo"
	"github.com/toolvet/toolvet/internal/schema/validate"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

func named(list []directive.Directive, name string) []directive.Directive {
	return slices.DeleteFunc(slices.Clone(list), func(d directive.Directive) bool { return d.Name != name })
}

// Schema returns the compact JSON that the schema directives in a list spell out between them, or "".
func Schema(list []directive.Directive) (string, error) {
	var lines []string
	for _, d := range named(list, "schema") {
		lines = append(lines, d.Text)
	}
	if lines == nil {
		return "", nil
	}
	tree, err := jsontree.Parse([]byte(strings.Join(lines, "\n")))
	if err == nil {
		err = validate.Embeddable(tree)
	}
	if err != nil {
		return "", err
	}
	tree.Walk(func(_ string, at jsontree.Child) { // several clients refuse an array without items
		if at.Schema.HasType("array") && at.Schema.Get("items") == nil {
			at.Schema.Set("items", jsontree.Object())
		}
	})
	return tree.String(), nil
}

// Enum returns what the enum directive in a list says.
func Enum(list []directive.Directive) (typeinfo.EnumMode, error) {
	switch enums := named(list, "enum"); {
	case len(enums) == 0:
		return typeinfo.EnumUnstated, nil
	case len(enums) > 1:
		return typeinfo.EnumUnstated, errors.New("is repeated; remove one")
	case enums[0].Text == "":
		return typeinfo.EnumOn, nil
	case enums[0].Text == "off":
		return typeinfo.EnumOff, nil
	}
	return typeinfo.EnumUnstated, errors.New(`takes no argument but "off"; the values are the type's constants`)
}

// checkType checks the directives on a type or a field.
func (s *scanner) checkType(owner ast.Node, list []directive.Directive) {
	if _, err := Schema(list); err != nil {
		s.errorf(named(list, "schema")[0].Pos, "%sschema is not a valid schema: %v", directive.Prefix, err)
	}
	mode, err := Enum(list)
	if err != nil {
		s.errorf(named(list, "enum")[0].Pos, "%senum %v", directive.Prefix, err)
	}
	if mode != typeinfo.EnumOn {
		return
	}
	pos, obj := named(list, "enum")[0].Pos, s.pass.TypesInfo.Defs[owner.(*ast.TypeSpec).Name]
	hasMethod := func(name string) bool {
		method, _, _ := types.LookupFieldOrMethod(obj.Type(), true, obj.Pkg(), name)
		return method != nil
	}
	switch {
	case !slices.ContainsFunc(obj.Pkg().Scope().Names(), func(name string) bool {
		c, ok := obj.Pkg().Scope().Lookup(name).(*types.Const)
		return ok && c.Type() == obj.Type()
	}):
		s.errorf(pos, "%senum is on %s, which has no constants in this package; declare some, or remove it", directive.Prefix, obj.Name())
	case hasMethod("MarshalJSON") || hasMethod("MarshalJSONTo"):
		asWarning(s.errorf(pos, "%senum is on %s, whose methods decide its JSON, so its constants may not be its values; list them with %[1]sschema",
			directive.Prefix, obj.Name()), rule.MarkerNoEffect)
	}
}

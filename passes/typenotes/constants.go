package typenotes

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/toolvet/toolvet/internal/discover/framework"
	"github.com/toolvet/toolvet/internal/gosrc/doctext"
	"github.com/toolvet/toolvet/internal/gosrc/source"
	"github.com/toolvet/toolvet/internal/gosrc/typeinfo"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// This file reads the constants of a type, which may make it an enum.

type declaredConst struct {
	*types.Const

	doc string
}

func (n *notes) addConstants(decl *ast.GenDecl) {
	for _, spec := range decl.Specs {
		spec := spec.(*ast.ValueSpec)
		doc := spec.Doc
		if !decl.Lparen.IsValid() {
			doc = decl.Doc
		}
		for _, name := range spec.Names {
			c, ok := n.pass.TypesInfo.Defs[name].(*types.Const)
			if !ok || c.Name() == "_" {
				continue
			}
			if named, ok := types.Unalias(c.Type()).(*types.Named); ok && named.Obj().Pkg() == n.pass.Pkg {
				n.consts[named.Obj()] = append(n.consts[named.Obj()], declaredConst{c, cmp.Or(doctext.Text(doc), doctext.Text(spec.Comment))})
			}
		}
	}
}

func constantJSON(c *types.Const) string {
	switch v := c.Val(); v.Kind() {
	case constant.String:
		return jsontree.String(constant.StringVal(v)).String()
	case constant.Float:
		bits := 64
		if types.Identical(c.Type().Underlying(), types.Typ[types.Float32]) {
			bits = 32
		}
		f, _ := constant.Float64Val(v)
		return strconv.FormatFloat(f, 'g', -1, bits)
	}
	return c.Val().ExactString()
}

// describeValues notes the constants of a type that may be an enum.
func (n *notes) describeValues(obj *types.TypeName, t *typeinfo.Type) {
	basic, ok := obj.Type().Underlying().(*types.Basic)
	if !ok || len(n.consts[obj]) == 0 || t.Enum == typeinfo.EnumOff {
		return
	}
	consts := n.consts[obj]
	mayBeEnum := t.Enum == typeinfo.EnumOn || basic.Info()&types.IsString != 0
	hasText := slices.ContainsFunc([]string{"UnmarshalText", "MarshalText"}, func(name string) bool {
		method, _, _ := types.LookupFieldOrMethod(obj.Type(), true, obj.Pkg(), name)
		return method != nil
	})
	// The bodies of a dependency's methods are not loaded, and every driver must agree.
	if hasText && source.Local(n.pass) && (mayBeEnum || areConsecutive(consts)) {
		s := n.spell(obj)
		mayBeEnum = mayBeEnum || !s.open
		if mayBeEnum && s.texts != nil {
			t.Texts = distinct(consts, func(i int) string { return s.texts[i] })
		}
	}
	if mayBeEnum {
		t.Consts = distinct(consts, func(i int) string { return constantJSON(consts[i].Const) })
	}
}

// distinct returns the first constant with each value, less those for which value returns "". A value is deprecated if all its names are.
func distinct(consts []declaredConst, value func(i int) string) (list []typeinfo.Const) {
	index := make(map[string]int)
	for i, c := range consts {
		own := typeinfo.Const{JSON: value(i), Doc: strings.Join(strings.Fields(doctext.Description(c.doc)), " "), Deprecated: doctext.IsDeprecated(c.doc)}
		switch first, repeated := index[own.JSON]; {
		case own.JSON == "":
		case !repeated:
			index[own.JSON], list = len(list), append(list, own)
		case list[first].Deprecated && !own.Deprecated:
			list[first] = own
		}
	}
	return list
}

// areConsecutive reports whether integer constants count up, as those of an enum do and units and bits do not.
func areConsecutive(consts []declaredConst) bool {
	var values []int64
	for _, c := range consts {
		value, exact := constant.Int64Val(constant.ToInt(c.Val()))
		if !exact {
			return false
		}
		values = append(values, value)
	}
	slices.Sort(values)
	values = slices.Compact(values)
	return len(values) > 1 && values[len(values)-1]-values[0] == int64(len(values)-1)
}

// A spelling is what the text methods of a type make of its constants.
type spelling struct {
	// texts has the JSON of each, or "" for one that is refused. It is nil if any is not known.
	texts []string
	// open says that a number past the last constant has a text too.
	open bool
}

func (n *notes) spell(obj *types.TypeName) spelling {
	s, done := n.texts[obj]
	if done {
		return s
	}
	if n.speller == nil {
		n.speller = framework.NewSpeller(n.pass)
	}
	known, last := true, n.consts[obj][0].Val()
	for _, c := range n.consts[obj] {
		text, verdict := n.speller.Spell(obj, c.Val())
		known = known && verdict != framework.NotKnown
		if verdict == framework.Accepted {
			s.texts = append(s.texts, jsontree.String(text).String())
		} else {
			s.texts = append(s.texts, "")
		}
		if constant.Compare(c.Val(), token.GTR, last) {
			last = c.Val()
		}
	}
	if !known {
		s.texts = nil
	}
	if last.Kind() == constant.Int {
		_, verdict := n.speller.Spell(obj, constant.BinaryOp(last, token.ADD, constant.MakeInt64(1)))
		s.open = verdict == framework.Accepted
	}
	n.texts[obj] = s
	return s
}

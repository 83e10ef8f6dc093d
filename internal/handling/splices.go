package handling

import (
	"cmp"
	"go/token"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
)

// This file follows an argument's text into other text. syntax.go judges where that ends up.

// A splice is the place where an argument's text was first put beside constant text.
type splice struct {
	at      spot
	operand string // see [entry.Splice]
	// before and after are the shapes of the text around it.
	before, after string
}

// settles reports whether the constant text at the start decides a test for a prefix, which then cannot refuse the argument.
// A match does not decide it, since dots may lead out of any directory but the root.
func (s splice) settles(prefix string) bool {
	start := s.before
	if i := strings.IndexAny(start, unknownPart+argumentPart); i >= 0 {
		start = start[:i]
	}
	mayMatch := strings.HasPrefix(start, prefix) || strings.HasPrefix(prefix, start)
	return !mayMatch || prefix == "/" && start != ""
}

// A shape is the constant text of a string, with one of these in place of each part that is not known.
const (
	unknownPart  = "\x00"
	argumentPart = "\x01"
)

type splicing struct {
	shapes map[*eval.Unknown]string
}

// A piece is a part of a string that is being put together.
type piece struct {
	value eval.Value
	// node is the expression that gives it, or nil.
	node *ir.Node
	// isText says that the string gets its text as it is, and not a number or a quotation.
	isText bool
}

func constantPiece(text string) piece { return piece{value: eval.String(text), isText: true} }

// shapeOf returns the shape of a string, or of the longest that it may be.
func (r *run) shapeOf(v eval.Value) (shape string) {
	for _, v := range r.m.Alternatives(v) {
		one := unknownPart
		switch v := v.(type) {
		case eval.Zero:
			one = ""
		case *eval.Const:
			one = cmp.Or(v.Text, unknownPart)
		case *eval.Interface:
			one = r.shapeOf(v.Value)
		case *eval.Unknown:
			if r.labelsIn(ownText, v) != nil {
				one = argumentPart
			}
			one = cmp.Or(r.shapes[v], one)
		}
		if len(one) > len(shape) {
			shape = one
		}
	}
	return shape
}

// assemble makes a string from pieces, and labels it. The function computes its value.
func (r *run) assemble(pieces []piece, compute func() eval.Value) eval.Value {
	if !r.isGeneral {
		return compute()
	}
	shapes := make([]string, len(pieces))
	for i, p := range pieces {
		shapes[i] = unknownPart
		if p.isText {
			shapes[i] = r.shapeOf(p.value)
		}
	}
	var marks eval.Marks
	for i, p := range pieces {
		own := r.m.MarksOf(p.value)
		if own == nil {
			continue
		}
		before, after := strings.Join(shapes[:i], ""), strings.Join(shapes[i+1:], "")
		marks = marks.Union(r.relabel(own, func(l label) label { return r.between(l, p, before, after) }))
	}
	result := r.m.WithMarks(marks, compute)
	for _, v := range r.m.Alternatives(result) {
		if u, ok := v.(*eval.Unknown); ok {
			if r.shapes == nil {
				r.shapes = make(map[*eval.Unknown]string)
			}
			r.shapes[u] = clip(strings.Join(shapes, ""))
		}
	}
	return result
}

// clip keeps the two ends of a long shape.
func clip(shape string) string {
	const kept = 400
	if len(shape) <= 2*kept {
		return shape
	}
	return shape[:kept] + unknownPart + shape[len(shape)-kept:]
}

// between returns the label of a piece that is put between text of two shapes.
func (r *run) between(l label, p piece, before, after string) label {
	hasConstantText := strings.Trim(before+after, unknownPart+argumentPart+" ") != ""
	switch {
	case !p.isText || l.form != ownText && l.form != spliced:
		return l.derived()
	case l.form == spliced:
		// Only the next text matters after it. To add more would double the labels at each conditional append.
		l.splice.before, l.splice.after = clip(before+l.splice.before), cmp.Or(l.splice.after, clip(after))
	case hasConstantText:
		l.form, l.splice = spliced, splice{at: here(r.m), before: clip(before), after: clip(after)}
		if p.node != nil && !r.inLibrary() {
			l.splice.operand, l.splice.at.site.Pos = describeOperand(p.node, l.splice.at.site.Pos)
		}
	}
	return l
}

// describeOperand returns the kind of an operand, and its position or else the given one.
func describeOperand(n *ir.Node, otherwise token.Pos) (string, token.Pos) {
	kind := entry.PlainString
	if n.Op == ir.OpBox {
		switch {
		case n.Type == anyOperand:
			kind = entry.AnyValue
		case n.Type.ID() != "string":
			kind = entry.NamedString
		}
		n = n.Args[0]
	}
	return kind, cmp.Or(n.Pos, otherwise)
}

// concatenate returns x + y.
func (r *run) concatenate(n *ir.Node, x, y eval.Value) eval.Value {
	if text := r.textFrom([]eval.Value{x, y}); text != nil {
		return text
	}
	if !r.isGeneral || eval.AsConst(x) != nil && eval.AsConst(y) != nil {
		return nil
	}
	pieces := []piece{{x, n.Args[0], true}, {y, n.Args[1], true}}
	if n.Type.ID() != "string" { // a fix would have to convert back
		pieces[0].node, pieces[1].node = nil, nil
	}
	return r.assemble(pieces, func() eval.Value { return r.m.Binary(token.ADD, ir.StringType, x, y) })
}

// variadicNodes returns the expressions of the last arguments of the call in progress, or nils.
func (r *run) variadicNodes(count int) []*ir.Node {
	if r.callNode != nil {
		if last := r.callNode.Args[len(r.callNode.Args)-1]; last.Op == ir.OpList && len(last.Args) == count {
			return last.Args
		}
	}
	return make([]*ir.Node, count)
}

// join makes a call that joins strings or the parts of a path, or fills in a template. It returns nil for any other.
func (r *run) join(c *eval.Call, proceed func() eval.Value) eval.Value {
	if !r.isGeneral {
		return nil
	}
	var pieces []piece
	switch c.ID {
	case "path.Join", "path/filepath.Join", "net/url.JoinPath", "net/url.URL.JoinPath":
		if len(c.Args) > 1 {
			pieces = []piece{{value: c.Arg(0), isText: true}}
		}
		parts, _ := c.Items(c.Arg(len(c.Args) - 1)).Exact()
		for i, node := range r.variadicNodes(len(parts)) {
			if pieces != nil {
				pieces = append(pieces, constantPiece("/"))
			}
			pieces = append(pieces, piece{parts[i], node, true})
		}
	case "strings.Join":
		parts, isKnown := c.Items(c.Arg(0)).Exact()
		if !isKnown {
			return nil
		}
		for i, part := range parts {
			if i > 0 {
				pieces = append(pieces, piece{value: c.Arg(1), isText: true})
			}
			pieces = append(pieces, piece{value: part, isText: true})
		}
	case "strings.Replace", "strings.ReplaceAll":
		template, isKnown := eval.Text(c.Resolve(c.Arg(0)))
		placeholder, _ := eval.Text(c.Resolve(c.Arg(1)))
		before, after, found := strings.Cut(template, placeholder)
		if !isKnown || placeholder == "" || !found {
			return nil
		}
		pieces = []piece{constantPiece(before), {value: c.Arg(2), isText: true}, constantPiece(after)}
	default:
		return nil
	}
	return r.assemble(pieces, proceed)
}

// layOut returns the pieces that a layout makes of the operands of Sprintf.
func (r *run) layOut(layout eval.Value, operands []eval.Value) (pieces []piece) {
	text, isKnown := eval.Text(r.m.Resolve(layout))
	verbs := slices.DeleteFunc(verb.FindAllStringIndex(text, -1), func(at []int) bool { return text[at[0]:at[1]] == "%%" })
	if !isKnown || len(verbs) != len(operands) || strings.Contains(text, "%[") {
		pieces = []piece{{value: layout, isText: true}}
		for _, operand := range operands {
			pieces = append(pieces, piece{value: operand})
		}
		return pieces
	}
	done := 0
	for i, node := range r.variadicNodes(len(operands)) {
		start, end := verbs[i][0], verbs[i][1]
		isPlain := text[end-1] == 's' || text[start:end] == "%v"
		pieces = append(pieces, constantPiece(text[done:start]), piece{operands[i], asOperand(node), isPlain && r.mayBeString(operands[i])})
		done = end
	}
	return append(pieces, constantPiece(text[done:]))
}

// anyOperand stands around an operand of fmt that is an interface already.
var anyOperand = &ir.Type{Kind: ir.Interface, Name: "any"}

func asOperand(n *ir.Node) *ir.Node {
	if n == nil || n.Op == ir.OpBox {
		return n
	}
	return &ir.Node{Op: ir.OpBox, Type: anyOperand, Args: []*ir.Node{n}}
}

// mayBeString reports whether a value of interface type may hold a string that fmt prints as it is.
func (r *run) mayBeString(v eval.Value) bool {
	return slices.ContainsFunc(r.m.Alternatives(v), func(v eval.Value) bool {
		if boxed, ok := v.(*eval.Interface); ok {
			return boxed.Type.Kind == ir.String && boxed.Type.Method("String") == nil
		}
		return v != eval.Zero{}
	})
}

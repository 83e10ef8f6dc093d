package handling

import (
	"go/token"

	"github.com/toolvet/toolvet/internal/bounds"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
)

// This file makes a run an [eval.Observer]. It only hands each event to the files that care.

// Calling makes a call.
func (r *run) Calling(c *eval.Call, code *ir.Func, proceed func() eval.Value) eval.Value {
	// The call may be a callback of a library's function, and is no part of what that does.
	defer func(was bool) { r.muted = was }(r.muted)
	r.muted = false

	r.noteDefaults(here(r.m), c.Args, false)
	r.noteEffect(c)
	if c.Dead() {
		return eval.Zero{}
	}
	if result := r.decode(c); result != nil {
		return result
	}
	if code == nil {
		return r.callLibrary(c, proceed)
	}
	return r.callCode(c, code, proceed)
}

// Refused notes a call that is past a bound. A function that calls itself has been read once by then.
func (r *run) Refused(cause string) {
	if cause == bounds.Depth.String() {
		r.lose(cause)
	}
}

// Panicking notes where a path panics.
func (r *run) Panicking() {
	if !r.speculating {
		r.panics = append(r.panics, here(r.m))
	}
}

// Assigning notes an assignment to a field, or to a map's entry.
func (r *run) Assigning(target *ir.Node, t *ir.Type, mp, key, v eval.Value) {
	if mp == nil {
		r.noteOverwrite(t, target.Text)
		r.noteURLField(t, target.Text, v)
		r.noteContentField(t, target.Text, v)
		if r.isGeneral && IsChildStdout(r.m, t, target.Text, v) && !r.isDebugging() {
			r.notePrint(GivesChildStdout)
		}
		return
	}
	r.noteCopy(mp, key)
	r.noteMapWrite(mp)
}

// Operating notes an operation, and gives its result where the machine's would say too little.
func (r *run) Operating(n *ir.Node, t *ir.Type, operands []eval.Value) eval.Value {
	switch n.Op {
	case ir.OpCall:
		r.callNode = n
	case ir.OpField:
		r.noteField(t, n.Text)
		r.noteURI(n, t)
	case ir.OpAssert:
		r.noteAssertion(t, n.Flag, operands[0])
	case ir.OpConvert:
		return r.convert(n, t, operands[0])
	case ir.OpBuiltin:
		return r.builtin(n, t, operands)
	case ir.OpBinary:
		return r.binary(n, t, operands)
	case ir.OpStruct:
		r.noteURI(n, t)
		r.noteDefaults(here(r.m), operands, false)
		for i, name := range n.Keys {
			r.noteURLField(t, name, operands[i])
			r.noteContentField(t, name, operands[i])
		}
	case ir.OpAssign:
		r.assignedNil = n.Args[len(n.Args)/2] != nil && n.Args[len(n.Args)/2].Op == ir.OpZero
		r.noteDefaults(here(r.m), operands, false)
		if isDiscarded := len(operands) == 1 && n.Args[0] == nil; isDiscarded {
			r.use(operands...) // its author says that it is meant to go unused
		}
	case ir.OpIf:
		r.noteSetting(n, operands[0])
		r.noteBranch(n, operands[0])
	case ir.OpLoop:
		r.noteTest(operands[0])
	case ir.OpRange:
		return r.rangeOver(t, operands[0])
	case ir.OpLookup:
		r.noteLookUp(operands[0], operands[1])
		r.noteKey(operands[1])
		if t.QualifiedName() == "net/url.Values" {
			r.noteQuery(operands[0], operands[1])
		}
	case ir.OpIndex, ir.OpSlice:
		return r.index(n, t, operands)
	case ir.OpUnknown: // a channel, above all
		r.use(operands...)
		r.synchronizes = true
	case ir.OpReturn:
		r.noteReturn(operands)
	case ir.OpBox:
		r.noteError(t, operands[0])
	case ir.OpMethod:
		if n.Text == "Error" && t.Name == "error" {
			return r.errorMethod(operands)
		}
	default:
	}
	return nil
}

func (r *run) convert(n *ir.Node, to *ir.Type, operand eval.Value) eval.Value {
	v := r.m.Resolve(operand)
	if isText := to.IsBytes() || to.Kind == ir.String; isText && (v == r.raw || r.encodings(v) > 0) {
		return v
	}
	r.noteConversion(n.Types[0], to)
	return nil
}

func (r *run) builtin(n *ir.Node, t *ir.Type, operands []eval.Value) eval.Value {
	switch n.Text {
	case "len":
		if r.m.Resolve(operands[0]) == r.raw {
			return eval.Int(len("{}") + len(r.input.names))
		}
		return r.length(t, operands[0])
	case "min", "max":
		r.noteCompared(operands)
	case "make":
		if t.Kind == ir.Slice {
			r.noteUnbounded("make", operands)
		}
	case "delete":
		r.noteKey(operands[1])
		r.noteMapWrite(operands[0])
	case "panic", "copy", "print", "println":
		r.use(operands...)
	}
	return nil
}

func (r *run) binary(n *ir.Node, t *ir.Type, operands []eval.Value) eval.Value {
	op := token.Token(n.Int)
	switch {
	case op == token.LAND || op == token.LOR:
		r.noteShortCircuit(n, operands[0])
		return nil
	case op.Precedence() == token.EQL.Precedence():
		r.noteKeyTest(operands[0], operands[1])
		return r.compare(op, t, operands[0], operands[1])
	}
	r.noteComputed(operands)
	switch {
	case op == token.ADD && t.Kind == ir.String:
		return r.concatenate(n, operands[0], operands[1])
	case op == token.REM || op == token.AND:
		r.noteCompared(operands)
	}
	return nil
}

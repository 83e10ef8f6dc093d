package track

import (
	"slices"

	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
)

// This file detects a server whose output goes through a writer of the program's own, which may edit any answer:
//
//	stdio.Listen(ctx, os.Stdin, &redactor{os.Stdout})
//
// The writer is not evaluated. Unless its Write method plainly forwards its bytes, the server's entries are
// unconfirmed.

// doubtOwnWriter examines a call that starts some servers. If the call is given a writer of the program's own that does
// more than forward its bytes, it adds a view to each list of the servers that makes the list unknown.
func doubtOwnWriter(c *eval.Call, servers []*Server) {
	var rewriter *ir.Func
	c.Reachable(func(v eval.Value) {
		if boxed, ok := v.(*eval.Interface); ok && boxed.Type.Method("Write") != nil {
			if write := c.Program().Func(boxed.Type.Deref().QualifiedName() + ".Write"); write != nil && !write.Unit.Library && !forwardsBytes(write) {
				rewriter = write
			}
		}
	}, transportsIn(c)...)
	if rewriter == nil {
		return
	}
	edited := c.Unknown(rewriter.Name + ", which may edit what the server writes")
	for _, s := range servers {
		for _, section := range kinds.Sections {
			if section.Kind.IsListed() {
				const mayBeSkipped = false // the writer is in place on every path through this call
				s.AddView(section.Kind, Sometimes(c.Machine, mayBeSkipped, func(*eval.Machine, eval.Value) eval.Value { return edited }))
			}
		}
	}
}

// transportsIn returns the arguments of a call that are writers or transports: those with a method Write or Connect.
func transportsIn(c *eval.Call) (transports []eval.Value) {
	for _, arg := range c.Args {
		for _, v := range c.Alternatives(arg) {
			if boxed, ok := v.(*eval.Interface); ok && (boxed.Type.Method("Write") != nil || boxed.Type.Method("Connect") != nil) {
				transports = append(transports, v)
			}
		}
	}
	return transports
}

// forwardsBytes reports whether a Write method passes its parameter to another Write method, and never assigns to that
// parameter or to its elements. It only inspects the method's own code.
func forwardsBytes(write *ir.Func) (forwards bool) {
	code := write.Code()
	isBytes := func(n *ir.Node) bool {
		if n != nil && n.Op == ir.OpDeref { // a closure has captured the parameter
			n = n.Args[0]
		}
		return n != nil && n.Op == ir.OpLocal && int(n.Int) == code.Captures+code.Params-1
	}
	isTarget := func(n *ir.Node) bool { return isBytes(n) || n != nil && n.Op == ir.OpIndex && isBytes(n.Args[0]) }
	for n := range code.Body.Preorder() {
		switch {
		case n.Op == ir.OpAssign && slices.ContainsFunc(n.Args[:len(n.Args)/2], isTarget), n.Op == ir.OpAppendTo && isBytes(n.Args[0]):
			return false
		case n.Op == ir.OpSet && int(n.Int) == code.Captures+code.Params-1 && n.Args[0].Op != ir.OpNew:
			return false
		case n.Op == ir.OpCall && len(n.Args) == 2 && ir.LastName(n.Args[0].Text) == "Write" && isBytes(n.Args[1]):
			forwards = true
		}
	}
	return forwards
}

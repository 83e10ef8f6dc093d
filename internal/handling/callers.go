package handling

import (
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/eval/ir"
)

// This file tells whether any code other than the framework calls a handler or its helpers. A fix may change what a
// function does only if all its callers are known. The answer comes from the syntax, by finding each mention of the
// function in its own package, and needs no evaluation.

// IsOnlyWayTo reports whether a location can be reached only through the handler. That is so if each declared function
// on the call stack below the handler is mentioned exactly once, and cannot be called from another package. The handler
// itself may have other callers, which may pass any arguments.
func (h *Handler) IsOnlyWayTo(l Location) bool {
	for _, fn := range l.Functions() {
		if slices.Contains(h.code, fn) {
			return true
		}
		if !fn.Unit.Library && fn.Role != ir.Literal && (h.program.isCallableFromOutside(fn) || len(h.program.mentionsOf(fn)) != 1) {
			return false
		}
	}
	return true
}

// IsCalledOnlyByServer reports whether the handler's function is used for nothing but to be handed to an MCP SDK.
// It may be a literal, a declared function or a method, or be returned by a function whose result is used so:
//
//	s.AddTool(tool, search)
//	s.AddTool(tool, newSearch(client))
func (h *Handler) IsCalledOnlyByServer() bool {
	return h.program.isOnlyRegistered(h.code[0], make(map[*ir.Func]bool))
}

// A mention is an expression that names a function, or is its literal.
type mention struct {
	// in is the function or literal whose body has the expression.
	in   *ir.Func
	node *ir.Node
	// enclosing has the ancestors of node in that body, innermost first.
	enclosing []*ir.Node
}

// isCallableFromOutside reports whether another package may call a function: it is exported, and is not in the main
// package under analysis.
func (p *Program) isCallableFromOutside(fn *ir.Func) bool {
	isInCommand := fn.Unit.Is(p.pkg) && p.pkg.Name() == "main"
	return fn.Exported && !isInCommand
}

// mentionsOf returns the mentions of a function in its own package. For a method, they include each selection of an
// interface's method that has the same name.
func (p *Program) mentionsOf(fn *ir.Func) (list []mention) {
	name := ir.LastName(fn.ID)
	users, subjects := fn.Unit.UsersOfName(name), []subject{{id: fn.ID}}
	switch fn.Role {
	case ir.Literal:
		users, subjects = []*ir.Func{fn.Unit.Func(fn.ID)}, []subject{{literal: fn}}
	case ir.MethodFunc:
		subjects = append(subjects, subject{method: name})
	}
	for i, user := range users {
		if user == nil || slices.Index(users, user) < i {
			continue
		}
		for _, s := range subjects {
			list = append(list, p.mentionsIn(user)[s]...)
		}
	}
	return list
}

// A subject is what an expression mentions: a declared function, a method by its name alone, or a function literal.
type subject struct {
	id, method string
	literal    *ir.Func
}

// mentionsIn returns the mentions in the body of a function and of its literals, by what they mention. The result is
// cached, since one function may register thousands of handlers.
func (p *Program) mentionsIn(user *ir.Func) map[subject][]mention {
	if known, ok := p.mentions.Load(user); ok {
		return known.(map[subject][]mention)
	}
	all := make(map[subject][]mention)
	var visit func(in *ir.Func, n *ir.Node, enclosing []*ir.Node)
	visit = func(in *ir.Func, n *ir.Node, enclosing []*ir.Node) {
		if n == nil {
			return
		}
		var s subject
		switch n.Op {
		case ir.OpFunc:
			s.id = n.Text
		case ir.OpMethod:
			s.method = n.Text
		case ir.OpClosure:
			s.literal = n.Func
			visit(n.Func, n.Func.Code().Body, nil)
		}
		if s != (subject{}) {
			all[s] = append(all[s], mention{in, n, enclosing})
		}
		around := append([]*ir.Node{n}, enclosing...)
		for _, arg := range n.Args {
			visit(in, arg, around)
		}
	}
	visit(user, user.Code().Body, nil)
	p.mentions.Store(user, all)
	return all
}

// isOnlyRegistered reports whether each mention of a function passes it to one of an SDK's Add functions, or returns it
// from a function whose result is only used so. factories has the functions that have been found to return the handler.
// Each mention of one of those must be a call, and it is the call's result that must be passed on.
func (p *Program) isOnlyRegistered(fn *ir.Func, factories map[*ir.Func]bool) bool {
	mentions := p.mentionsOf(fn)
	if p.isCallableFromOutside(fn) || len(mentions) == 0 {
		return false
	}
	return !slices.ContainsFunc(mentions, func(m mention) bool {
		around := slices.DeleteFunc(slices.Clone(m.enclosing), func(n *ir.Node) bool { return n.Op == ir.OpConvert })
		if isCalled := around[0].Op == ir.OpCall && around[0].Args[0] == m.node; isCalled != factories[fn] {
			return true
		} else if isCalled {
			around = around[1:]
		}
		switch parent := around[0]; {
		case parent.Op == ir.OpCall:
			return !isSDK(packageOf(parent.Args[0].Text)) || !strings.HasPrefix(ir.LastName(parent.Args[0].Text), "Add")
		case isReturnOf(m.in, parent) && !factories[m.in]:
			factories[m.in] = true
			return !p.isOnlyRegistered(m.in, factories)
		}
		return true
	})
}

// isReturnOf reports whether a node assigns to the only result of a function. Package lower turns "return x" into such
// an assignment, followed by a bare return.
func isReturnOf(fn *ir.Func, n *ir.Node) bool {
	code := fn.Code()
	slot := int64(code.Captures + code.Params)
	isResult := n.Op == ir.OpSet && n.Int == slot || n.Op == ir.OpAssign && len(n.Args) == 2 && n.Args[0] != nil && n.Args[0].Op == ir.OpLocal && n.Args[0].Int == slot
	return code.Results == 1 && isResult
}

package track

import (
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/eval/ir"
)

// This file finds the tools in dead code, such as an unexported function that registers a tool and that nothing calls.
// No other root reaches such a function, so it becomes a root of its own, and its entries are marked as Dead.

// runDead evaluates the functions and variables that nothing can use, so that their tools can be checked and reported.
func (f *finder) runDead() {
	for _, fn := range f.own.Content().Funcs {
		if isPrivate := !fn.Exported || f.isCommand && fn.Role != ir.MethodFunc; isPrivate && f.isUnused(fn) {
			f.run(root{id: fn.ID, fn: fn, dead: true})
		}
	}
}

// isUnused reports whether a function or variable has to do with a framework, and nothing in the program refers to it.
// A function with a register directive, which is among the Wrappers, never counts as unused.
func (f *finder) isUnused(fn *ir.Func) bool {
	if !f.program.Leads(fn) || f.ran[fn] || f.Wrappers[fn.ID] != nil {
		return false
	}
	users := f.program.Users(fn.ID)
	switch fn.Role {
	case ir.Function:
	case ir.MethodFunc: // an interface calls it by its name alone
		users = fn.Unit.UsersOfName(ir.LastName(fn.ID))
	case ir.Variable:
		if fn.Name == "_" || strings.Contains(fn.ID, "#") {
			return false
		}
	default:
		return false
	}
	return !slices.ContainsFunc(users, func(user *ir.Func) bool { return user != fn })
}

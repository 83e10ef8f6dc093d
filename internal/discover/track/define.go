package track

import (
	"maps"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/support/bounds"
)

// This file chooses the roots of a package: the functions that define an entry there, and that other packages can call.
//
// A function defines an entry if it, or an unexported helper of it, makes a tool, calls a framework, or calls
// an open function. Merely to call a function whose tools are complete defines nothing. How those are served is for main to show.

// An Open is a function that leaves something of a definition to its callers.
type Open struct {
	Func string
	// Wraps says that they give the name, so that the entry is theirs.
	Wraps bool
}

func (f *finder) ownOpen() (list []Open) {
	for _, id := range slices.Sorted(maps.Keys(f.open)) {
		if f.own.Func(id) != nil {
			list = append(list, f.open[id])
		}
	}
	return list
}

// noteOpen marks a root as open if a caller may know more of the entries that it gave.
func (f *finder) noteOpen(fn *ir.Func, entries []*entry.Entry) {
	for _, e := range entries {
		dependsOnCaller := func(g entry.Gap) bool { return g.Key != entry.Serving && (g.Open || g.Shared) }
		// A dependency has a small bound, so what it leaves without a name is worth another try from the user's code.
		if e.OpenHandler || e.Reason != "" && !f.own.Local || slices.ContainsFunc(e.Gaps, dependsOnCaller) {
			f.open[fn.ID] = Open{fn.ID, f.open[fn.ID].Wraps || e.Reason != ""}
		}
	}
}

// makesEntry reports whether a function's own code makes a tool, calls a framework, or names a tool through a wrapper.
func (f *finder) makesEntry(fn *ir.Func) bool {
	return f.program.MentionsGoal(fn) || f.mapMakers[fn.ID] || slices.ContainsFunc(fn.Refs, func(id string) bool { return f.open[id].Wraps || f.holdsRegistrars(id) })
}

// holdsRegistrars reports whether an ID is that of a variable of the package's own in which code that defines entries is kept for later.
func (f *finder) holdsRegistrars(id string) bool {
	variable := f.own.Func(id)
	return variable != nil && variable.Role == ir.Variable && slices.ContainsFunc(f.own.Users(id), func(user *ir.Func) bool {
		use, _ := user.UseOf(id)
		return use.Assigns && f.program.LeadsToGoal(user)
	})
}

func (f *finder) callsOpen(fn *ir.Func) bool {
	return slices.ContainsFunc(fn.Refs, func(id string) bool { _, isOpen := f.open[id]; return isOpen })
}

// anyHelper reports whether a test holds for a function, or for anything in its package that it uses and that has no account of its own.
func (f *finder) anyHelper(fn *ir.Func, test func(*ir.Func) bool) bool {
	seen := make(map[*ir.Func]bool)
	var visit func(*ir.Func) bool
	visit = func(fn *ir.Func) bool {
		seen[fn] = true
		return test(fn) || slices.ContainsFunc(fn.Refs, func(id string) bool {
			helper := f.own.Func(id)
			return helper != nil && !seen[helper] && f.isHelper(helper) && f.program.Leads(helper) && visit(helper)
		})
	}
	return visit(fn)
}

func (f *finder) isHelper(fn *ir.Func) bool {
	return f.isCommand || !fn.Exported || fn.Role == ir.Variable
}

func (f *finder) defines(fn *ir.Func) bool {
	return f.Wrappers[fn.ID] == nil && f.program.Leads(fn) && f.anyHelper(fn, func(fn *ir.Func) bool { return f.makesEntry(fn) || f.callsOpen(fn) || f.opensStdio(fn) })
}

// startUp returns the ID of the root that stands for a package's variables and init functions.
func startUp(unit *ir.Unit) string { return unit.Path + ".init" }

func runsAtStartUp(fn *ir.Func) bool { return fn.Role == ir.Init || fn.Role == ir.Variable }

// runStartUp evaluates a library's variables and init functions, if they have to do with a framework.
func (f *finder) runStartUp() {
	if slices.ContainsFunc(f.own.Content().Funcs, func(fn *ir.Func) bool { return runsAtStartUp(fn) && f.program.Leads(fn) }) {
		f.run(root{id: startUp(f.own), withStartUp: true, body: f.machine().RunPostponed})
	}
}

// runDefiners evaluates the roots, callees first. One that proves open makes roots of its callers.
func (f *finder) runDefiners() {
	ordered := f.calleesFirst()
	for again := true; again; { // one root may also expose the methods that are the next
		again = false
		for _, fn := range ordered {
			if !f.ran[fn] && f.isWanted(fn) && f.isCalledFromOutside(fn) && f.defines(fn) {
				f.run(root{id: fn.ID, fn: fn})
				again = true
			}
		}
	}
}

// isWanted reports whether a function is within the scope that an editor has set, if any.
func (f *finder) isWanted(root *ir.Func) bool {
	if f.IsStale != nil && f.IsStale() {
		return false
	}
	seen := make(map[*ir.Func]bool)
	var usesFocus func(*ir.Func) bool
	usesFocus = func(fn *ir.Func) bool {
		if fn == nil || seen[fn] {
			return false
		}
		seen[fn] = true
		return f.Focus[fn.ID] || slices.ContainsFunc(fn.Refs, func(id string) bool { return usesFocus(f.own.Func(id)) })
	}
	return f.Focus == nil || usesFocus(root)
}

// calleesFirst returns the package's functions and variables that lead to a framework, each after those that it uses.
func (f *finder) calleesFirst() (ordered []*ir.Func) {
	visited := make(map[*ir.Func]bool)
	var visit func(*ir.Func)
	visit = func(fn *ir.Func) {
		if fn == nil || visited[fn] || !f.program.Leads(fn) {
			return
		}
		visited[fn] = true
		for _, id := range fn.Refs {
			visit(f.own.Func(id))
		}
		ordered = append(ordered, fn)
	}
	// A method is best reached from the function that makes its receiver.
	for _, wantMethods := range []bool{false, true} {
		for _, fn := range f.own.Content().Funcs {
			if wantMethods == (fn.Role == ir.MethodFunc) {
				visit(fn)
			}
		}
	}
	return ordered
}

// isCalledFromOutside reports whether a function may run in a way that no root so far has shown.
func (f *finder) isCalledFromOutside(fn *ir.Func) bool {
	users := f.program.Users(fn.ID)
	switch {
	case fn.Role == ir.Init:
		return false
	case fn.Role == ir.Variable:
		isUsed := slices.ContainsFunc(users, func(user *ir.Func) bool { return user.Role != ir.Variable })
		return fn.Name == "_" || fn.Exported && !f.isCommand && !isUsed
	case fn.Exported && !f.isCommand:
		return true
	case f.entered[fn]:
		return false
	case f.cut[fn] || f.cutShort && len(users) > 0:
		return true
	case fn.Role != ir.MethodFunc:
		return false
	}
	isCalledThroughInterface := fn.Exported || len(users) == 0 && len(f.own.UsersOfName(ir.LastName(fn.ID))) > 0
	return isCalledThroughInterface && (!f.isCommand || f.exposed[fn.ID[:strings.LastIndexByte(fn.ID, '.')]])
}

// wasEvaluated reports whether a function, or each definer that it calls, has been a root.
func (f *finder) wasEvaluated(fn *ir.Func) bool {
	isDeclared := fn.Role == ir.Function || fn.Role == ir.MethodFunc
	hasRun := fn.Unit != f.own && fn.Unit.Local || f.ran[fn] && fn != f.running
	return isDeclared && fn.Exported && hasRun && f.program.LeadsToGoal(fn)
}

// hasOwnAccount reports whether all that a function can define, for any arguments, has been seen from other roots.
func (f *finder) hasOwnAccount(fn *ir.Func) bool { return f.wasEvaluated(fn) && !f.open[fn.ID].Wraps }

// isLeftToMain reports whether a library may give up on a long call of a function whose callers name its tools.
// The function's own account says that those names are missing, and a command follows it whole.
func (f *finder) isLeftToMain(fn *ir.Func) bool {
	return !f.isCommand && f.wasEvaluated(fn) && !f.leadsToServer(fn)
}

// boundFor returns the bound for the calls of a function, or nil. To follow one that has an account
// only adds to what is known of its tools, so a large program need not do that in every package.
func (f *finder) boundFor(fn *ir.Func) *bounds.Bound {
	switch {
	case f.isLeftToMain(fn):
		return bounds.Serverless
	case !f.hasOwnAccount(fn):
		return nil
	case !f.leadsToServer(fn):
		return bounds.Serverless
	case !f.isCommand:
		return bounds.Inventory
	}
	return nil
}

// standsAlone reports whether a function's own account can take the place of a call that tells it nothing.
// That holds if no server is involved, since the state of a server is known only to the root that has made it.
func (f *finder) standsAlone(fn *ir.Func) bool {
	return (fn.Role == ir.Function || fn.Role == ir.MethodFunc) && fn.Unit.Local && !f.leadsToServer(fn)
}

func (f *finder) leadsToServer(fn *ir.Func) bool {
	if f.toServer == nil {
		f.toServer = f.program.Reaching(slices.DeleteFunc(f.program.Goals(), func(id string) bool {
			isOfServer := func(id string) bool {
				return slices.ContainsFunc(f.models.ServerModules, func(module string) bool { return strings.HasPrefix(id, module) })
			}
			maker := f.program.Func(id)
			return !isOfServer(id) && (maker == nil || !slices.ContainsFunc(maker.Refs, isOfServer))
		}))
	}
	return f.toServer[fn.ID]
}

// hidesNothing reports whether a function that was cut can add no entry.
//
// One that returns only text reaches no server. So all that matters is which tools it makes, and each
// of those is seen from a root: of another package, or this very function, which is evaluated by itself next.
func (f *finder) hidesNothing(fn *ir.Func) bool {
	if !f.program.IsTextOnly(fn) {
		return f.hasOwnAccount(fn) || f.isLeftToMain(fn)
	}
	if fn.Unit == f.own && f.anyHelper(fn, f.makesEntry) {
		f.cut[fn] = true
	}
	return true
}

package handling

import (
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
)

// This file finds what a handler does to the world. The standard functions here must be among those that package lower notes.

var (
	fileChanges = []string{"os.Remove", "os.RemoveAll", "os.WriteFile", "os.Create", "os.Rename", "os.Truncate", "io/ioutil.WriteFile"}
	// scratchPlaces give a place where a file is no part of the world.
	scratchPlaces = []string{"os.CreateTemp", "os.MkdirTemp", "os.TempDir", "os.UserCacheDir", "io/ioutil.TempFile", "io/ioutil.TempDir"}
	// requestMakers has the index of the method among the arguments of each function that makes an HTTP request.
	requestMakers = map[string]int{"net/http.NewRequest": 0, "net/http.NewRequestWithContext": 1}

	mutationIDs = slices.Concat(fileChanges, scratchPlaces, []string{"net/http.NewRequest", "net/http.NewRequestWithContext"})
)

type effectsSeen struct {
	// mayAct says that the run has met, or passed over, something that may be an effect.
	mayAct      bool
	usesScratch bool
	prints      []entry.Effect
	mutations   []entry.Effect
	// guarded has the calls that have tested a setting, on which all that they do next may depend.
	guarded map[*eval.Stack]bool
}

// traceEffects notes a change that every successful call of a read-only tool makes, and returns the handler's prints.
func (s *subject) traceEffects() []entry.Effect {
	if !s.general.mayAct {
		return nil
	}
	r := s.call(scenario{required: present, effects: true})
	if s.tool.ReadOnly() && r.mutations != nil && r.succeeds && !r.usesScratch {
		if barred := s.call(scenario{required: present, effects: true, barred: true}); barred.cannotSucceed() && barred.mutations != nil {
			s.found.Mutation = &barred.mutations[0]
		}
	}
	return r.prints
}

func (r *run) noteEffect(c *eval.Call) {
	effect := func(what string) entry.Effect {
		r.mayAct = true
		e := entry.Effect{Spot: r.locate(c.Site(), c.Stack()), What: what, Tool: r.tool.Name}
		for stack := c.Stack(); stack != nil; stack = stack.Caller {
			e.Path = append(e.Path, stack.Func.Name)
		}
		slices.Reverse(e.Path)
		e.Path = slices.Compact(e.Path)
		return e
	}
	r.usesScratch = r.usesScratch || slices.Contains(scratchPlaces, c.ID)
	if what := mutation(c); what != "" && r.tool.ReadOnly() {
		if r.mutations = append(r.mutations, effect(what)); r.barred {
			c.Exit()
		}
	}
	if what := Print(c); what != "" && !r.isGuarded(c.Stack()) {
		e := effect(what)
		if !slices.ContainsFunc(r.prints, func(other entry.Effect) bool { return other.Place == e.Place }) {
			r.prints = append(r.prints, e)
		}
	}
}

// mutation says how a call changes the world, or returns "".
func mutation(c *eval.Call) string {
	if slices.Contains(fileChanges, c.ID) {
		return "calls " + eval.ShortName(c.ID)
	}
	if i, ok := requestMakers[c.ID]; ok {
		if method, _ := eval.Text(c.Resolve(c.Arg(i))); slices.Contains([]string{"DELETE", "PUT", "PATCH"}, strings.ToUpper(method)) {
			return "sends " + method
		}
	}
	return ""
}

// noteCondition notes that the current call has tested a setting, such as a flag for debugging. A test for nil is none.
func (r *run) noteCondition(test *ir.Node, outcome eval.Value) {
	if !r.effects || eval.AsConst(r.m.Resolve(outcome)) != nil {
		return
	}
	testsNil := test.Op == ir.OpBinary && (test.Type.Kind == ir.Interface || test.Type.Kind == ir.Pointer)
	callsOwnCode := func(n *ir.Node) bool { return n.Op == ir.OpCall && len(n.Args) <= 2 }
	if testsNil || !r.m.BySetting(outcome) && !callsOwnCode(test) {
		return
	}
	if r.guarded == nil {
		r.guarded = make(map[*eval.Stack]bool)
	}
	r.guarded[r.m.Stack()] = true
}

func (r *run) isGuarded(stack *eval.Stack) bool {
	return stack != nil && (r.guarded[stack] || r.isGuarded(stack.Caller))
}

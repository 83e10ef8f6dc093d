package handling

import (
	"maps"
	"slices"

	"github.com/toolvet/toolvet/internal/eval"
)

// This file works out whether each argument makes any difference to what a call does.
//
// It does if its value reaches an outside call or a successful result, or if it is compared with anything. A test
// of its bounds, or of whether it is there, counts only if that chooses between two ways to succeed:
//
//	if limit > 100 {
//		return failure   // no use: each call that succeeds takes the other way
//	}
//	if depth > 1 {
//		listChildren()   // a use
//	}
//
// A test of whether a string is empty never counts, since its text is then still ignored.

// decisions has the tests of arguments that the paths of one call have taken.
type decisions struct {
	// beforeActions has those that a path had taken one way when it acted or succeeded.
	beforeActions map[decision]eval.Condition
	// guards has those that every successful path has taken that way. It is nil until one has succeeded.
	guards map[decision]bool
}

// A decision is one way at one test.
type decision struct {
	condition int
	holds     bool
}

func (r *recorder) useOf(key string) *Use {
	if r.record.Uses[key] == nil {
		r.record.Uses[key] = new(Use)
	}
	return r.record.Uses[key]
}

// use notes that a value with the given marks makes a difference.
func (r *recorder) use(marks eval.Marks) {
	for _, mark := range marks {
		key := r.sources[mark.Source].key
		isOnlyEmptiness := mark.How == eval.Presence || mark.How == eval.Emptiness
		if key != "" && (!isOnlyEmptiness || !r.isString(key)) {
			r.useOf(key).IsUsed = true
		}
	}
}

func (r *recorder) isString(key string) bool {
	p := r.Input.Properties[key]
	return p != nil && slices.Equal(p.Types, []string{"string"})
}

// store notes that a value with the given marks is kept for some other code to use.
func (r *recorder) store(marks eval.Marks) {
	for _, key := range r.sources.keysOn(marks) {
		r.useOf(key).IsStored = true
	}
	if marks != nil {
		r.noteDecisions()
	}
}

// Losing notes what passes out of sight, other than as the argument of a call.
func (r *recorder) Losing(how eval.Loss, values []eval.Value) {
	switch {
	case r.isInLibrary || r.isConcrete():
	case how == eval.Stored:
		r.record.KeepsState = r.record.KeepsState || !r.isInMiddleware && !here(r.m).IsInDependency()
		r.store(r.m.MarksOf(values...))
		r.noteDecisions()
	default:
		r.use(r.m.MarksOf(values...))
	}
}

// noteTest is told of the condition of a branch or a loop.
func (r *recorder) noteTest(outcome eval.Value) {
	if r.isConcrete() {
		return
	}
	for _, mark := range r.m.MarksOf(outcome) {
		key := r.sources[mark.Source].key
		isBoolean := key != "" && r.Input.Properties[key].Has("boolean")
		switch {
		case key == "" || mark.How == eval.Presence:
		case mark.How == eval.Control, isBoolean && mark.How != eval.Range:
			r.useOf(key).IsUsed = true
		default:
			r.useOf(key).IsTested = true
		}
	}
}

// noteRange is told of a loop over a value. How often that runs is a use of it.
func (r *recorder) noteRange(over eval.Value) {
	if u, isUnknown := r.m.Resolve(over).(*eval.Unknown); isUnknown {
		r.use(u.Marks)
	}
}

// currentDecisions returns the tests of arguments that the current path has taken one way.
func (r *recorder) currentDecisions() map[decision]eval.Condition {
	taken := make(map[decision]eval.Condition)
	for c := range r.m.Conditions() {
		if one := (decision{c.ID, c.Holds}); !c.IsSetting {
			taken[one] = c
		}
	}
	return taken
}

// noteDecisions is told that the current path acts.
func (r *recorder) noteDecisions() {
	if r.isConcrete() {
		r.record.ActsAfterRefusal = r.record.ActsAfterRefusal || r.wasRefused
		return
	}
	if r.decisions.beforeActions == nil {
		r.decisions.beforeActions = make(map[decision]eval.Condition)
	}
	for c := range r.m.Conditions() {
		r.decisions.beforeActions[decision{c.ID, c.Holds}] = c
	}
}

// noteSuccess is told that the current path succeeds.
func (r *recorder) noteSuccess() {
	if r.isConcrete() {
		return
	}
	r.noteDecisions()
	taken, d := r.currentDecisions(), &r.decisions
	if d.guards == nil {
		d.guards = make(map[decision]bool)
		for one := range taken {
			d.guards[one] = true
		}
	}
	maps.DeleteFunc(d.guards, func(one decision, _ bool) bool { _, isTaken := taken[one]; return !isTaken })
}

// finishUses counts the tests that are no guards, and gives each declared argument its [Use].
func (r *recorder) finishUses() {
	if r.isConcrete() {
		return
	}
	for one, c := range r.decisions.beforeActions {
		// A getter tests whether an argument is there on behalf of any caller, so that alone decides nothing.
		if !r.decisions.guards[one] && r.decisions.guards != nil {
			r.use(slices.DeleteFunc(slices.Clone(c.Marks()), func(mark eval.Mark) bool { return mark.How == eval.Presence }))
		}
	}
	// An object is used if any of its members is.
	for _, key := range slices.Backward(r.Input.Keys) {
		if use, parent := r.useOf(key), r.Input.Properties[key].Parent; parent != "" {
			r.useOf(parent).IsUsed = r.useOf(parent).IsUsed || use.IsUsed
			r.useOf(parent).IsStored = r.useOf(parent).IsStored || use.IsStored
		}
	}
}

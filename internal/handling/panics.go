package handling

import (
	"slices"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/eval"
)

// This file finds the calls on which a bare assertion panics.

// A hazard is a way in which a call can differ from what a handler expects of one argument.
type hazard struct {
	code  entry.HandlerCode
	given presence
	// isPossible reports whether a call can reach the handler with that argument in that way.
	isPossible func(s *subject, p *property) bool
}

// hazards has valid calls before others. An argument is blamed for the first that makes the handler panic.
var hazards = []hazard{
	{entry.PanicsIfOmitted, absent, func(s *subject, p *property) bool { return !p.required && s.input.plain }},
	{entry.PanicsIfMissing, absent, func(s *subject, p *property) bool { return p.required && !s.tool.Validated }},
	{entry.PanicsIfMistyped, mistyped, func(s *subject, _ *property) bool { return !s.tool.Validated }},
}

// checkPanics reports each argument that can make the handler panic.
func (s *subject) checkPanics() {
	s.checkNoArguments()
	for _, key := range s.general.asked {
		p := s.input.properties[key]
		for _, h := range hazards {
			if p != nil && !s.middleware.keys[key] && !s.isBlamed(key) && h.isPossible(s, p) {
				s.try(h, s.general.values[key])
			}
		}
	}
}

// try makes a call with a hazard, if the argument has a bare assertion that may fail on it.
func (s *subject) try(h hazard, a *argument) {
	bare := slices.DeleteFunc(slices.Clone(a.assertions), func(asserted assertion) bool { return s.isSafe(h, a, asserted) })
	if len(bare) == 0 {
		return
	}
	r := s.call(scenario{required: present, key: a.key, given: h.given})
	// The assertion may be that of a helper, which another argument makes panic.
	isAtFault := func(asserted assertion) bool {
		return r.panicsIn(asserted.spot) && !s.control().panicsIn(asserted.spot)
	}
	if i := slices.IndexFunc(bare, isAtFault); i >= 0 {
		s.report(s.problem(h.code, a.key, a.readBefore(bare[i].spot)))
		return
	}
	for _, asserted := range bare {
		if h.given == mistyped && !r.exceeded && a.isTestedBefore(asserted) {
			s.guarded[asserted.place()] = true
		}
	}
}

// control returns the run of a call that has every argument, as its schema describes it. A panic that this shows too is
// no argument's fault: the evaluator has allowed for a path that may not exist.
func (s *subject) control() *run {
	if s.complete == nil {
		s.complete = s.call(scenario{required: present, optional: present})
	}
	return s.complete
}

// panicsIn reports whether the run panics at a spot, with the same calls in progress.
func (r *run) panicsIn(other spot) bool {
	return slices.ContainsFunc(r.panics, func(at spot) bool { return at.is(other) && sameCalls(at.stack, other.stack) })
}

// sameCalls reports whether two stacks, which may be from different runs, have the same calls in progress.
func sameCalls(a, b *eval.Stack) bool {
	for ; a != nil && b != nil && a.Caller != nil; a, b = a.Caller, b.Caller {
		if a.Func != b.Func || a.Call.Func != b.Call.Func || a.Call.Pos != b.Call.Pos {
			return false
		}
	}
	return true
}

// isSafe reports whether an assertion needs no call to show that a hazard does not make it panic.
func (s *subject) isSafe(h hazard, a *argument, asserted assertion) bool {
	switch {
	case asserted.checked:
		return true
	case asserted.afterLoss && h.code != entry.PanicsIfOmitted:
		return true
	case h.given == absent && !s.general.exceeded && !s.general.panicsAt(asserted.spot): // the general call has tried that
		return true
	}
	return s.guarded[asserted.place()] && a.isTestedBefore(asserted)
}

// isTestedBefore reports whether the call that makes a bare assertion also makes a checked one.
func (a *argument) isTestedBefore(bare assertion) bool {
	return slices.ContainsFunc(a.assertions, func(other assertion) bool { return other.checked && other.stack == bare.stack })
}

// checkNoArguments tries a request that has no arguments at all.
func (s *subject) checkNoArguments() {
	at, isValid := s.general.unpacking, !s.input.requiresAny() && s.input.plain
	// An invalid call is right to fail, and only an assertion can make it panic.
	if at == nil || !isValid && (s.tool.Validated || !s.general.assertsArguments) {
		return
	}
	empty := scenario{required: absent, optional: absent, undeclared: absent}
	none := empty
	none.noArguments = true
	switch r := s.call(none); {
	case r.panicsAt(*at):
		s.report(s.problem(entry.PanicsWithNone, "", *at))
	case isValid && r.cannotSucceed() && s.call(empty).succeeds:
		s.report(s.problem(entry.FailsWithNone, "", *at))
	}
}

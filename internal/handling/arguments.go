package handling

import (
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/eval/ir"
)

// This file puts what the general call suggests to particular calls.

func (s *subject) checkArguments() {
	var undeclared []*argument
	for _, key := range s.general.asked {
		a := s.general.values[key]
		switch {
		case s.input.properties[key] != nil:
			for _, at := range a.reads {
				s.found.Reads = append(s.found.Reads, entry.Read{Key: key, Place: s.locate(at.site, at.stack).Place})
			}
			s.checkType(a)
		case strings.HasPrefix(key, "_"): // by convention, a client adds it, and the model is not to know of it
		case s.input.closed && !s.middlewareWords[key]:
			undeclared = append(undeclared, a)
		}
	}
	// After a read that cannot work, the rest of the handler may not have been reached.
	if s.has(entry.WrongType, entry.ImpossibleType) && !s.general.succeeds {
		return
	}
	needed := s.checkNeeds(undeclared)
	s.checkUndeclared(undeclared, needed)
	s.checkPanics()
	if !s.general.lost && s.general.succeeds {
		s.checkUnread()
	}
}

func (s *subject) checkUnread() {
	// What a handler reads once it has an argument of the type that it expects, the general call has not seen.
	if s.has(entry.WrongType, entry.ImpossibleType) {
		return
	}
	for _, name := range s.input.names {
		p := s.input.properties[name]
		// A constant tells a handler nothing, and a header is for a proxy to read.
		servesOthers := p.schema.Get("const") != nil || p.schema.Get("x-mcp-header") != nil || s.middlewareWords[name]
		if s.general.values[name].reads == nil && !servesOthers {
			s.report(entry.HandlerProblem{Code: entry.NeverRead, Key: name})
		}
	}
}

// checkType finds an argument that is only ever taken as a type that it cannot have.
func (s *subject) checkType(a *argument) {
	p := s.input.properties[a.key]
	fits := func(asserted assertion) bool {
		return asserted.typ.Kind == ir.Interface || asserted.typ.Generic() || containsType(p.goTypes(), asserted.typ)
	}
	i := slices.IndexFunc(a.assertions, func(asserted assertion) bool { return !asserted.checked })
	if i < 0 {
		if a.handedOn {
			return
		}
		// A helper that tries many types is best named by the one that JSON has.
		i = max(0, slices.IndexFunc(a.assertions, func(asserted assertion) bool { return containsType(everyType, asserted.typ) }))
	}
	if a.assertions == nil || slices.ContainsFunc(a.assertions, fits) || s.middlewareWords[a.key] {
		return
	}
	problem := s.problem(entry.WrongType, a.key, a.readBefore(a.assertions[i].spot))
	problem.Have, problem.Want = spell(a.assertions[i].typ), strings.Join(p.types, " or ")
	// An int that is declared as a boolean has the wrong type, before it has an impossible one.
	takesNumberForOther := a.assertions[i].typ.Kind == ir.Int && !containsType(p.goTypes(), ir.Float64Type)
	if !containsType(everyType, a.assertions[i].typ) && !takesNumberForOther {
		problem.Code, problem.Want = entry.ImpossibleType, spell(p.goTypes()[0])
		if len(p.types) == 0 {
			problem.Want = ""
		}
	}
	s.report(problem)
}

// readBefore returns the place to blame for something that is done with an argument: there, unless that is in a helper that was given its key.
func (a *argument) readBefore(use spot) spot {
	if slices.ContainsFunc(a.reads, func(read spot) bool { return read.site.Func == use.site.Func }) {
		return use
	}
	return a.reads[0]
}

// checkNeeds finds the arguments that a valid call may leave out, and the handler cannot do without.
// It reports those that are declared, and returns the keys of all.
func (s *subject) checkNeeds(undeclared []*argument) (needed []string) {
	candidates := slices.Clone(undeclared)
	for _, key := range s.general.asked {
		if p := s.input.properties[key]; p != nil && !p.required && !s.middlewareWords[key] {
			candidates = append(candidates, s.general.values[key])
		}
	}
	if candidates == nil || !s.input.plain || !s.general.succeeds {
		return nil
	}
	least := s.call(scenario{required: present, optional: absent, undeclared: absent})
	if s.checkDefaults(least); !least.cannotSucceed() {
		return nil
	}
	for _, a := range s.mayBeNeeded(candidates) {
		without := s.call(scenario{required: present, key: a.key, given: absent})
		if !without.cannotSucceed() {
			continue
		}
		switch needed = append(needed, a.key); {
		case s.input.properties[a.key] == nil:
		case without.panics == nil:
			s.report(s.problem(entry.OptionalNeeded, a.key, a.reads[0]))
		case !s.has(entry.PanicsIfOmitted):
			s.report(s.problem(entry.PanicsIfOmitted, a.key, a.readBefore(without.panics[0])))
		}
	}
	return needed
}

// checkUndeclared reports the arguments that are read and not declared, less those that are there only for old callers.
func (s *subject) checkUndeclared(undeclared []*argument, needed []string) {
	if undeclared == nil {
		return
	}
	full := scenario{required: filled, optional: filled, undeclared: absent}
	// With an argument that it needs left out, the handler would stop before it came to the others.
	if needed != nil {
		full.undeclared = present
	}
	without := s.call(full)
	for _, a := range undeclared {
		p := s.problem(entry.Undeclared, a.key, a.reads[0])
		if slices.Contains(needed, a.key) {
			p.Code = entry.UndeclaredNeeded
		} else if s.isAliasOrRefused(a, full, without) {
			continue
		}
		p.Elsewhere = a.reads[0].site.Func.Unit != s.ownerOf(a.reads[0]).Unit
		s.report(p)
	}
}

// ownerOf returns the innermost function at a spot that takes a context and gives a result, as a handler does and a helper does not.
func (s *subject) ownerOf(at spot) *ir.Func {
	for stack := at.stack; stack != nil; stack = stack.Caller {
		d := stack.Func.Code().Signature.Detail()
		takesContext := len(d.Params) > 0 && strings.HasSuffix(d.Params[0].Deref().Name, "Context")
		if takesContext && slices.ContainsFunc(d.Results, isResult) || stack.Caller == nil {
			return stack.Func
		}
	}
	return s.m.Code(s.handler)
}

// isAliasOrRefused reports whether an undeclared argument stands in for a declared one, or is looked for only to refuse it.
// The run is that of a call with every declared argument, and without this one.
func (s *subject) isAliasOrRefused(a *argument, full scenario, without *run) bool {
	if without.argument(a.key).reads == nil {
		return true // it is tried second
	}
	isAlternative := func(name string) bool {
		return slices.ContainsFunc(s.general.values[name].reads, func(read spot) bool { return areAlternatives(read.site, a.reads[0].site) })
	}
	if slices.ContainsFunc(s.input.names, isAlternative) {
		return true
	}
	full.key, full.given = a.key, filled
	with := s.call(full)
	displaces := slices.ContainsFunc(s.input.names, func(name string) bool { return without.values[name].reads != nil && with.values[name].reads == nil })
	return displaces || with.cannotSucceed() && without.succeeds
}

// checkPanics reports the first way in which the arguments make the handler panic, valid calls before others.
func (s *subject) checkPanics() {
	if s.has(entry.PanicsIfOmitted) || s.panicsOn(entry.PanicsIfOmitted, absent, false) || s.checkNoArguments() {
		return
	}
	if !s.tool.Validated {
		_ = s.panicsOn(entry.PanicsIfMissing, absent, true) || s.panicsOn(entry.PanicsIfMistyped, mistyped, true) || s.panicsOn(entry.PanicsIfMistyped, mistyped, false)
	}
}

// panicsOn looks among the required or the optional arguments for one that makes a bare assertion panic, and reports whether it found one.
func (s *subject) panicsOn(code entry.HandlerCode, given presence, required bool) bool {
	for _, key := range s.general.asked {
		a, p := s.general.values[key], s.input.properties[key]
		bare := slices.DeleteFunc(slices.Clone(a.assertions), func(asserted assertion) bool {
			// The general call has tried the argument's absence, but no other type.
			isRuledOut := given == absent && !s.general.exceeded && !s.general.panicsAt(asserted.spot) || s.guarded[asserted.place()] && a.isTestedBefore(asserted)
			return asserted.checked || asserted.afterLoss && code != entry.PanicsIfOmitted || isRuledOut
		})
		if len(bare) == 0 || p == nil || p.required != required || s.middlewareWords[key] || code == entry.PanicsIfOmitted && !s.input.plain {
			continue
		}
		r := s.call(scenario{required: present, key: key, given: given})
		if i := slices.IndexFunc(bare, func(asserted assertion) bool { return r.panicsAt(asserted.spot) }); i >= 0 {
			s.report(s.problem(code, key, a.readBefore(bare[i].spot)))
			return true
		}
		for _, asserted := range bare {
			s.guarded[asserted.place()] = s.guarded[asserted.place()] || given == mistyped && !r.exceeded && a.isTestedBefore(asserted)
		}
	}
	return false
}

// isTestedBefore reports whether the call that makes a bare assertion also makes a checked one.
func (a *argument) isTestedBefore(bare assertion) bool {
	return slices.ContainsFunc(a.assertions, func(other assertion) bool { return other.checked && other.stack == bare.stack })
}

// checkNoArguments tries a request that has no arguments at all, and reports whether it found a fault.
func (s *subject) checkNoArguments() bool {
	at, isValid := s.general.unpacking, !s.input.requiresAny() && s.input.plain
	// An invalid call is right to fail, and only an assertion can make it panic.
	if at == nil || !isValid && (s.tool.Validated || !s.general.assertsArguments) {
		return false
	}
	empty := scenario{required: absent, optional: absent, undeclared: absent}
	none := empty
	none.noArguments = true
	switch r := s.call(none); {
	case r.panicsAt(*at):
		s.report(s.problem(entry.PanicsWithNone, "", *at))
	case isValid && r.cannotSucceed() && s.call(empty).succeeds:
		s.report(s.problem(entry.FailsWithNone, "", *at))
	default:
		return false
	}
	return true
}

// mayBeNeeded rules out arguments in groups, which takes fewer calls: if a call succeeds without a group, it needs none of it.
func (s *subject) mayBeNeeded(candidates []*argument) (left []*argument) {
	const smallestGroup = 3
	if len(candidates) < 2*smallestGroup {
		return candidates
	}
	for half := range slices.Chunk(candidates, (len(candidates)+1)/2) {
		if s.call(scenario{required: present, omitted: half}).cannotSucceed() {
			left = append(left, s.mayBeNeeded(half)...)
		}
	}
	return left
}

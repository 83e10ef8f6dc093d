package handling

import (
	"regexp"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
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
		case strings.Contains(key, ".") && s.input.properties[key[:strings.IndexByte(key, '.')]] != nil: // a member of an open object
		case s.input.closed && !s.middleware.keys[key] && !a.overwritten:
			undeclared = append(undeclared, a)
		}
	}
	// After a read that cannot work, the rest of the handler may not have been reached.
	misreads := s.has(entry.WrongType, entry.ImpossibleType)
	if misreads && !s.general.succeeds {
		return
	}
	needed := s.checkNeeds(undeclared)
	s.checkUndeclared(undeclared, needed)
	s.checkPanics()
	s.checkUnapplied()
	if !s.general.lost && s.general.succeeds && !misreads && !s.general.readsURI() {
		s.checkUses()
	}
}

// checkType finds an argument that is only ever taken as a type that it cannot have.
func (s *subject) checkType(a *argument) {
	p := s.input.properties[a.key]
	possible := p.goTypes()
	if s.tool.Kind.HasURI() && !s.tool.Marked() {
		possible = variableTypes
	}
	fits := func(asserted assertion) bool {
		return asserted.typ.Kind == ir.Interface || asserted.typ.Generic() || containsType(possible, asserted.typ)
	}
	i := slices.IndexFunc(a.assertions, func(asserted assertion) bool { return !asserted.checked })
	if i < 0 {
		if a.handedOn {
			return
		}
		// A helper that tries many types is best named by the one that JSON has.
		i = max(0, slices.IndexFunc(a.assertions, func(asserted assertion) bool { return containsType(everyType, asserted.typ) }))
	}
	if a.assertions == nil || slices.ContainsFunc(a.assertions, fits) || s.middleware.keys[a.key] {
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
		if p := s.input.properties[key]; p != nil && !p.required && !s.middleware.keys[key] {
			candidates = append(candidates, s.general.values[key])
		}
	}
	if candidates == nil || !s.input.plain || !s.general.succeeds {
		return nil
	}
	least := s.call(scenario{required: present, optional: absent, undeclared: absent})
	s.checkDefaults(least)
	if !least.cannotSucceed() {
		return nil
	}
	for _, a := range s.mayBeNeeded(candidates) {
		without := s.call(scenario{required: present, key: a.key, given: absent})
		if !without.cannotSucceed() {
			continue
		}
		needed = append(needed, a.key)
		// Other arguments may make the handler panic too, each in its own place.
		isOwnPanic := func(at spot) bool {
			return slices.ContainsFunc(a.assertions, func(asserted assertion) bool { return asserted.is(at) })
		}
		switch i := slices.IndexFunc(without.panics, isOwnPanic); {
		case s.input.properties[a.key] == nil:
		case i >= 0:
			s.report(s.problem(entry.PanicsIfOmitted, a.key, a.readBefore(without.panics[i])))
		case without.panics != nil && !s.general.panicsAt(without.panics[0]) || len(without.panics) == 1 && a.assertions == nil:
			s.report(s.problem(entry.PanicsIfOmitted, a.key, a.readBefore(without.panics[0])))
		default:
			s.report(s.problem(entry.OptionalNeeded, a.key, a.reads[0]))
		}
	}
	if needed == nil && least.panics == nil && undeclared == nil && s.tool.Kind == kinds.Tool && !s.saysOneOf() {
		s.report(entry.HandlerProblem{Code: entry.NeedsSomeOptional})
	}
	return needed
}

// oneOf matches the words by which a description says that a call needs some of its optional arguments.
var oneOf = regexp.MustCompile(`(?i)\b(one of|either|at least|exactly one|mutually|unless|instead|alternativ\w+|must|required|requires|needed|otherwise|is an error)\b|\b(provide|specify|pass|give|supply|use)\b.*\bor\b|\bby \S+ or\b`)

func (s *subject) saysOneOf() bool {
	if !s.tool.Known("description") || oneOf.MatchString(s.tool.Description) {
		return true
	}
	return slices.ContainsFunc(s.input.names, func(name string) bool {
		return oneOf.MatchString(s.input.properties[name].schema.Get("description").Str())
	})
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
	full.key, full.given, full.isConstant = a.key, filled, true
	with := s.call(full)
	if !with.cannotSucceed() {
		return slices.ContainsFunc(s.input.names, func(name string) bool { return without.values[name].reads != nil && with.values[name].reads == nil })
	}
	// It may be only that constant which is refused.
	full.isConstant = false
	return without.succeeds && s.call(full).cannotSucceed()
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

package uri

import (
	"fmt"
	"regexp/syntax"
	"slices"

	"github.com/yosida95/uritemplate/v3"
)

// This file compares the sets of URIs that two templates take, by running the automata of their patterns side by side.

// maxStates bounds the search. The templates that people write need a few dozen.
const maxStates = 5000

// ErrTooLarge says that two templates are past that bound.
var ErrTooLarge = fmt.Errorf("toolvet's bound of %d states in the comparison of two templates", maxStates)

// Covers reports whether one template takes every URI that another does. Its only error is [ErrTooLarge].
func Covers(wide, narrow string) (bool, error) {
	if parses := Check(narrow) == nil; !parses || !Matches(wide, Example(narrow)) {
		return false, nil
	}
	a, b := compile(wide), compile(narrow)
	alphabet := []rune(narrow) // a variable takes only ASCII
	for r := '!'; r <= '~'; r++ {
		alphabet = append(alphabet, r)
	}
	slices.Sort(alphabet)
	alphabet = slices.Compact(alphabet)
	type pair struct{ wide, narrow states }
	queue, seen := []pair{{a.start(), b.start()}}, make(map[string]bool)
	for ; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		if b.accepts(at.narrow) && !a.accepts(at.wide) {
			return false, nil
		}
		if len(seen) > maxStates {
			return false, ErrTooLarge
		}
		for _, r := range alphabet {
			next := pair{narrow: b.step(at.narrow, r)}
			if next.narrow == nil {
				continue
			}
			next.wide = a.step(at.wide, r)
			if key := fmt.Sprint(next); !seen[key] {
				queue, seen[key] = append(queue, next), true
			}
		}
	}
	return true, nil
}

// An automaton is the compiled pattern of a template.
type automaton struct{ *syntax.Prog }

// states has, sorted, the instructions that wait for a character, or that accept.
type states []uint32

// compile takes a template that parses, whose pattern is therefore valid.
func compile(template string) automaton {
	pattern, _ := syntax.Parse(uritemplate.MustNew(template).Regexp().String(), syntax.Perl)
	program, _ := syntax.Compile(pattern.Simplify())
	return automaton{program}
}

func (a automaton) start() states { return a.closure([]uint32{uint32(a.Start)}) }

// closure follows the instructions that read nothing. The pattern's only assertions are at its two ends, so they always hold.
func (a automaton) closure(pending []uint32) (reached states) {
	visited := make([]bool, len(a.Inst))
	for ; len(pending) > 0; pending = pending[1:] {
		pc := pending[0]
		if visited[pc] {
			continue
		}
		visited[pc] = true
		switch inst := a.Inst[pc]; inst.Op {
		case syntax.InstAlt, syntax.InstAltMatch:
			pending = append(pending, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop, syntax.InstEmptyWidth:
			pending = append(pending, inst.Out)
		case syntax.InstFail:
		default:
			reached = append(reached, pc)
		}
	}
	slices.Sort(reached)
	return reached
}

func (a automaton) step(from states, r rune) states {
	var next []uint32
	for _, pc := range from {
		if inst := &a.Inst[pc]; inst.Op != syntax.InstMatch && inst.MatchRune(r) {
			next = append(next, inst.Out)
		}
	}
	if next == nil {
		return nil
	}
	return a.closure(next)
}

func (a automaton) accepts(at states) bool {
	return slices.ContainsFunc(at, func(pc uint32) bool { return a.Inst[pc].Op == syntax.InstMatch })
}

package entry

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/gosrc/source"
	"github.com/toolvet/toolvet/internal/support/effect"
	"github.com/toolvet/toolvet/manifest"
)

// This file defines positions that can cross package boundaries, and the [Behaviour] of a handler: the summary of its
// effects that goes into facts, the document and the output of toolvet list.

// A Place is a position as an import path, a file name, a line and a column. Unlike a token.Pos, it means the same in
// every process, so facts can carry it.
type Place = source.Place

// A Spot is a place in any package, with a position in the package under analysis at which to report it. Pos is the
// place itself if that is in the package, or else the nearest call that leads to it. It may be invalid.
type Spot struct {
	Place Place
	Pos   token.Pos
}

// A Print is a write to standard output outside any handler.
type Print struct {
	Spot
	// What says how it writes, as in "fmt.Println writes to standard output".
	What string
}

// A Behaviour is what a handler is seen to do, in a form that a fact can carry. The calls pass makes it from the record
// of the general call.
type Behaviour struct {
	// Effects has the handler's effects, sorted as by [AddEffect].
	Effects []Effect `json:"effects,omitempty"`
	// Unread has the sorted names of the functions that the handler calls, that may have effects, and whose code was
	// not followed.
	Unread []string `json:"unread,omitempty"`
	// IsComplete says that Effects lists all the handler's effects, and that none is too vague to say what it does.
	IsComplete bool `json:"complete,omitempty"`
	// KeepsState says that the handler writes to memory which outlives the call. That is not listed as an effect, but
	// the handler does more than read.
	KeepsState bool `json:"keeps_state,omitempty"`
	// Mentions has the names that a prompt's messages refer to as tools. See [ToolsNamedIn].
	Mentions []string `json:"mentions,omitempty"`
}

// An Effect is an effect as the document has it, with a further field that only the checks and toolvet list need.
type Effect struct {
	manifest.Effect
	// ControlledBy has the names of the arguments that supply the effect's whole command, statement, URL or path.
	ControlledBy []string `json:"controlled_by,omitempty"`
}

// AddEffect adds an effect to a list that is sorted by kind, target and method, and returns the list. If the list has
// an effect that is equal in those three, the arguments of e are merged into that one.
func AddEffect(list []Effect, e Effect) []Effect {
	i, isThere := slices.BinarySearchFunc(list, e, func(a, b Effect) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Target, b.Target), cmp.Compare(a.Method, b.Method))
	})
	if !isThere {
		return slices.Insert(list, i, e)
	}
	union := func(a, b []string) []string { return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b)))) }
	list[i].Arguments, list[i].ControlledBy = union(list[i].Arguments, e.Arguments), union(list[i].ControlledBy, e.ControlledBy)
	return list
}

// AddTo sets the effects of an entry of the document. If b is nil or incomplete, it also lists "effects" as unresolved.
func (b *Behaviour) AddTo(e *manifest.Entry) {
	b = cmp.Or(b, new(Behaviour))
	e.Effects = []manifest.Effect{}
	for _, one := range b.Effects {
		e.Effects = append(e.Effects, one.Effect)
	}
	if !b.IsComplete {
		e.Unresolved = append(slices.Clip(e.Unresolved), "effects")
	}
}

// Lines describes a behaviour for a user: one line for each effect, and a last line if there may be more. b may be nil.
func (b *Behaviour) Lines() (lines []string) {
	if b == nil {
		return []string{"its handler is not in sight"}
	}
	for _, e := range b.Effects {
		line := strings.TrimPrefix(effect.Describe(e.Effect), "sends ")
		if e.ControlledBy != nil {
			line += ", wholly controlled by " + strings.Join(e.ControlledBy, ", ")
		}
		lines = append(lines, line)
	}
	const shown = 3
	switch {
	case len(b.Unread) > shown:
		return append(lines, fmt.Sprintf("may do more, by calling %s and %d others", strings.Join(b.Unread[:shown], ", "), len(b.Unread)-shown))
	case len(b.Unread) > 0:
		return append(lines, "may do more, by calling "+strings.Join(b.Unread, ", "))
	case !b.IsComplete:
		return append(lines, "may do more, since its handler was not fully read")
	case lines == nil:
		return []string{"has no effect"}
	}
	return lines
}

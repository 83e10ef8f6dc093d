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

// A Place is a position that means the same on every machine.
type Place = source.Place

// A Spot is a place in any package, with the nearest position to it in the package under analysis.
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

// A Behaviour is what a handler is seen to do, in a form that a fact can carry.
type Behaviour struct {
	// Effects has, sorted, what it does to the world.
	Effects []Effect `json:"effects,omitempty"`
	// Unread has, sorted, the names of the functions that it calls, that may have effects, and whose code is not read.
	Unread []string `json:"unread,omitempty"`
	// IsComplete says that it has no other effects.
	IsComplete bool `json:"complete,omitempty"`
	// KeepsState says that it changes the program's own memory, which is no effect and yet no mere read.
	KeepsState bool `json:"keeps_state,omitempty"`
	// Mentions has the words that its messages call tools. See [ToolsNamedIn].
	Mentions []string `json:"mentions,omitempty"`
}

// An Effect is one of the document's, with what only the checks and toolvet list need.
type Effect struct {
	manifest.Effect
	// ControlledBy has the arguments that are its whole command, statement, URL or path.
	ControlledBy []string `json:"controlled_by,omitempty"`
}

// AddEffect adds an effect to a sorted list. If the list has one with the same kind, method and target, that gets its arguments.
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

// AddTo writes a behaviour, which may be nil, into an entry of the document.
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

// Lines words a behaviour, which may be nil, with one line for each effect.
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

package handling

import (
	"go/token"
	"slices"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
)

// A Location is a place in the source, with the call stack that led to it.
type Location struct {
	Site  eval.Site
	Stack *eval.Stack
}

func here(m *eval.Machine) Location { return Location{m.Site(), m.Stack()}.outsideLibrary() }

// outsideLibrary drops the frames of a framework or of the standard library, whose places mean nothing to the user.
func (l Location) outsideLibrary() Location {
	for l.Stack != nil && l.Stack.Func.Unit.Library {
		l.Stack = l.Stack.Caller
	}
	return l
}

// IsValid reports whether the location is one at all.
func (l Location) IsValid() bool { return l.Site.Func != nil }

// IsAt reports whether two locations are the same place in the source, however they were reached.
func (l Location) IsAt(other Location) bool {
	return l.Site.Func == other.Site.Func && l.Site.Pos == other.Site.Pos
}

// Is reports whether two locations are the same place, reached by the same calls. They may be from different records.
func (l Location) Is(other Location) bool {
	a, b := l.Stack, other.Stack
	for ; a != nil && b != nil && a.Caller != nil; a, b = a.Caller, b.Caller {
		if a.Func != b.Func || a.Call.Func != b.Call.Func || a.Call.Pos != b.Call.Pos {
			return false
		}
	}
	return l.IsAt(other)
}

// caller returns the location of the call of the function that holds l.
func (l Location) caller() Location {
	return Location{l.Stack.Call, l.Stack.Caller}.outsideLibrary()
}

// IsInDependency reports whether the location is in another module than the user's.
func (l Location) IsInDependency() bool { return l.IsValid() && !l.Site.Func.Unit.Local }

// InUserCode returns the user's own call that leads to a location in a dependency, and any other location as it is.
func (l Location) InUserCode() Location {
	for l.IsInDependency() && l.Stack != nil && l.Stack.Caller != nil {
		l = l.caller()
	}
	return l
}

// InHandler returns the call that leads from a handler to a location in one of its helpers.
func (l Location) InHandler() Location {
	for l.Stack != nil && l.Stack.Caller != nil && !actsAsHandler(l.Stack.Func) {
		l = l.caller()
	}
	return l
}

// OutsideConstructors returns the call that leads to a location in a helper which only wraps a value, as text(s) does.
func (l Location) OutsideConstructors() Location {
	for l.Stack != nil && l.Stack.Caller != nil && !choosesResult(l.Stack.Func) {
		l = l.caller()
	}
	return l
}

// choosesResult reports whether a function is a handler, or has several return statements.
func choosesResult(fn *ir.Func) bool {
	count := 0
	for n := range fn.Code().Body.Preorder() {
		if n.Op == ir.OpReturn {
			count++
		}
	}
	return count > 1 || actsAsHandler(fn)
}

// actsAsHandler reports whether a function takes a context and gives a result, as a handler does and a helper does not.
func actsAsHandler(fn *ir.Func) bool {
	d := fn.Code().Signature.Detail()
	return len(d.Params) > 1 && isContext(d.Params[0]) && slices.ContainsFunc(d.Params, isRequest)
}

// Functions returns the functions that are in progress at the location, innermost first.
func (l Location) Functions() (list []*ir.Func) {
	for stack := l.Stack; stack != nil; stack = stack.Caller {
		list = append(list, stack.Func)
	}
	return list
}

// Place returns the place of the location.
func (l Location) Place() entry.Place { return PlaceOf(l.Site) }

// PlaceOf returns the place of a site, or the zero place if it is none.
func PlaceOf(site eval.Site) entry.Place {
	if site.Func == nil {
		return entry.Place{}
	}
	line, column := site.Func.Position(site.Pos)
	return entry.Place{Package: site.Func.Unit.Path, File: site.Func.File, Line: line, Col: column}
}

// Spot returns where a finding about a location goes: at the user's own code that leads to it.
func (h *Handler) Spot(l Location) entry.Spot {
	l = l.InUserCode()
	return entry.Spot{Place: l.Place(), Pos: h.nearest(l)}
}

// nearest returns the innermost position of a location's stack that is in the package under analysis.
func (h *Handler) nearest(l Location) token.Pos {
	for ; l.IsValid(); l = l.caller() {
		if l.Site.Func.Unit.Is(h.program.pkg) {
			return l.Site.Pos
		}
		if l.Stack == nil {
			break
		}
	}
	return token.NoPos
}

// Evidence returns the call of a record, with the way from the handler to a location, at which the given thing happens.
// The trace starts where the record reads the argument with the given key, unless that is "".
func (h *Handler) Evidence(r *Record, key string, at Location, happens string) finding.Evidence {
	var steps []finding.Step
	add := func(l Location, message string) {
		if l.IsValid() {
			steps = append(steps, finding.Step{Spot: entry.Spot{Place: l.Place(), Pos: h.nearest(l)}, Dir: l.Site.Func.Unit.Dir, Message: message})
		}
	}
	add(at, happens)
	for l := at; l.Stack != nil && l.Stack.Caller != nil && !slices.Contains(h.code, l.Stack.Func); l = l.caller() {
		add(l.caller(), "calls "+l.Stack.Func.Name)
	}
	if read, isRead := r.FirstRead(key); isRead && read.Place().Line != at.Place().Line {
		add(read, "reads "+key)
	}
	slices.Reverse(steps)
	return finding.Evidence{Call: h.request(r.Call), Trace: steps}
}

// Blame returns where a finding goes about something that is done with an argument. That is the place
// itself, unless it is in a helper that was only given the argument's key.
func (r *Record) Blame(key string, at Location) Location {
	first, isRead := r.FirstRead(key)
	isReadThere := slices.ContainsFunc(r.Reads, func(read Read) bool { return read.Key == key && read.Site.Func == at.Site.Func })
	if !isRead || isReadThere || !slices.Contains(at.Functions(), first.Site.Func) {
		return at
	}
	return first
}

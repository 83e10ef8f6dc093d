package track

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/support/bounds"
	"github.com/toolvet/toolvet/manifest"
)

// A root is one evaluation, from the state that start-up leaves.
type root struct {
	id string
	fn *ir.Func // called with unknown arguments; it may be nil
	// before and body, if not nil, run before and after it.
	before, body func()
	// withStartUp says that what start-up did counts as the root's own doing.
	withStartUp bool
	// isMain says that it is a command's main function.
	isMain bool
	// dead says that the program never runs it.
	dead bool
	// doubt, if not nil, says why its tools are unconfirmed.
	doubt *eval.Why
	// declared says that a directive vouches for them all the same. They still yield to an account that sees them served.
	declared bool
	// second is the conversion to add, less its type, if a name turns out to come from yet another type of the program's own.
	second Conversion
}

// run evaluates a root and adds its entries.
func (f *finder) run(r root) {
	f.ran[r.fn], f.running = true, r.fn
	events, exceeded := f.evaluate(r)
	if !r.dead {
		f.strayPrints = addStrayPrints(f.strayPrints, events)
	}
	entries := f.served(events, r)
	if exceeded != nil {
		f.cutShort = true
		entries = append(entries, f.unread(cmp.Or(r.fn, f.own.Content().Funcs[0]), &eval.Why{What: exceeded.String()}))
	}
	entries = append(entries, f.noteCode(events, r, entries)...)
	if r.isMain {
		markAlways(entries, events)
	}
	if r.fn != nil && !r.dead {
		f.noteOpen(r.fn, entries)
	}
	for _, e := range entries {
		// Such an account yields to any other.
		e.Tentative = e.Tentative || r.dead || r.doubt != nil
		if r.doubt != nil && !r.declared {
			f.doubt(e, r.doubt)
		}
		e.Root, e.Dead, e.FromMain, e.Unnamed = r.id, r.dead, r.isMain, e.Reason != ""
		e.IsAPI = r.fn != nil && r.fn.Exported && !f.isCommand && r.fn.Role != ir.Variable
		f.entries = append(f.entries, e)
	}
}

// evaluate runs a root, and returns what happened, with the bound that it passed or nil.
func (f *finder) evaluate(r root) (events []eval.Event, exceeded *bounds.Bound) {
	m := f.machine()
	servers, pending, prints, reflected, from := len(f.servers), slices.Clone(f.pending), len(f.prints), len(f.reflected), 0
	if !r.withStartUp {
		f.pending, f.subcommands, from = nil, nil, len(m.Events())
	}
	clear(f.accounts)
	clear(f.paired)
	clear(f.kept)
	steps := bounds.Root
	if !f.own.Local {
		steps = bounds.Dependency
	} else if r.doubt != nil && !r.declared {
		steps = bounds.Conversion
	}
	m.Run(r.fn, steps, r.before, func(results eval.Value) {
		if r.body != nil {
			r.body()
		}
		// The root has its account now, so each of its handlers that calls it again need not be followed through it.
		f.running = nil
		exceeded = m.Exceeded()
		if m.Dead() {
			f.finishEnded(r, from)
		} else {
			f.finishReturned(r, results, from)
		}
		f.settleRest(m)
		exceeded, events = cmp.Or(exceeded, m.Exceeded()), slices.Clone(m.Events()[from:])
		if exceeded == bounds.Root {
			exceeded = steps
		}
		for _, name := range m.Exposed() {
			f.exposed[name] = f.exposed[name] || !r.dead
		}
	})
	f.servers, f.pending, f.prints, f.reflected = f.servers[:servers], pending, f.prints[:prints], f.reflected[:reflected]
	clear(f.unseenServers)
	return events, exceeded
}

// finishReturned hands a root's results to its unknown caller, who may serve what it has built.
func (f *finder) finishReturned(r root, results eval.Value, firstEvent int) {
	m := f.m
	f.serve(m, f.servers, false)
	if tuple, ok := results.(eval.Tuple); ok {
		f.notePair(m, tuple)
	}
	m.Escape(results)
	if !r.isMain { // any importer may execute them
		m.Escape(f.subcommands...)
	}
	f.leaveVariables(r)
	f.serve(m, f.servers, false)
	f.sightUnused(m, m.Events()[firstEvent:], r.fn != nil && (!f.program.IsTextOnly(r.fn) || f.cut[r.fn]))
}

// finishEnded sums up a root that never returns. What lies in variables at start-up is all that can still be seen.
func (f *finder) finishEnded(r root, firstEvent int) {
	m := f.m
	m.Revive()
	f.sightUnused(m, m.Events()[firstEvent:], false)
	f.leaveVariables(r)
	if len(f.pending) > 0 {
		f.serve(m, nil, false)
	}
}

// leaveVariables lets go of the variables that hold tools, or code that makes some, if a function out of sight may take them from there.
func (f *finder) leaveVariables(r root) {
	m := f.m
	if r.doubt != nil { // it has only converted values
		return
	}
	for id, address := range m.Globals {
		fn := f.program.Func(id)
		if fn.Unit.Library || !f.reachesNewTool(address, r) {
			continue
		}
		// At start-up, the package's own variables are for its roots to use.
		othersMayRead := !f.isCommand && !r.dead && (!r.withStartUp || fn.Unit != f.own)
		if othersMayRead || m.UsedElsewhere(id) {
			m.Escape(address)
		}
	}
}

// reachesNewTool reports whether a root has put a tool, or code that leads to one, where a value can reach it.
func (f *finder) reachesNewTool(v eval.Value, r root) (holds bool) {
	isOwnRegistrar := func(fn eval.Value, isInPackage bool) bool {
		isOwn := f.isCommand || isInPackage
		return r.withStartUp && isOwn && f.m.Leads(fn)
	}
	isNew := func(stack *eval.Stack) bool {
		for stack != nil && stack.Caller != nil {
			stack = stack.Caller
		}
		return f.isCommand || stack == nil || stack.Func.Unit == f.own && r.withStartUp == (stack.Func.Role == ir.Init || stack.Func.Role == ir.Variable)
	}
	f.m.Reachable(func(v eval.Value) {
		switch v := v.(type) {
		case *eval.Struct:
			s, _ := f.FormOf(v)
			holds = holds || s != nil && isNew(s.Origin.Stack)
		case *eval.Closure:
			holds = holds || isOwnRegistrar(v, v.Func.Unit == f.own)
		case *eval.Func:
			holds = holds || isOwnRegistrar(v, f.own.Func(v.ID) != nil)
		}
	}, v)
	return holds
}

// served returns the entries that some events leave.
func (f *finder) served(events []eval.Event, r root) []*entry.Entry {
	registered, origins := make(map[*Registration]bool), make(map[*eval.Origin]bool)
	// A server is certain if it was listed where it surely served.
	wasListed, certain := make(map[*Server]bool), make(map[*Server]bool)
	for _, event := range events {
		switch event := event.(type) {
		case *Registration:
			registered[event], origins[event.origin] = true, true
			f.noteSource(event.source, r)
		case *listing:
			wasListed[event.server], certain[event.server] = true, certain[event.server] || !event.doubtful
		case Editing:
			for _, unit := range f.leadingImports() {
				f.edits[entry.Edit(event.Library, unit.Path)] = true
			}
		}
	}
	lists := make(map[*Registration][]*entry.Entry)
	for _, event := range events {
		if l, ok := event.(*listing); ok && l.doubtful != certain[l.server] {
			for _, tool := range l.tools {
				if !slices.Contains(lists[tool.registration], tool.entry) {
					lists[tool.registration] = append(lists[tool.registration], tool.entry)
				}
			}
		}
	}
	var entries []*entry.Entry
	sighted := make(map[string]bool)
	for _, event := range events {
		switch event := event.(type) {
		case *Registration:
			if event.source != nil && f.Wrappers[event.source.Type.QualifiedName()] != nil && r.doubt == nil {
				continue // the directive on its type says which tools these are
			}
			list := lists[event]
			if !wasListed[event.server] {
				list = []*entry.Entry{event.entry}
			}
			for _, e := range list {
				if old := event.replaced; old != nil && registered[old] && wasListed[event.server] && lists[old] == nil {
					e.Earlier = old.entry
				}
				e.ServerUnknown = event.server != nil && event.server.IsUnseen
			}
			entries = append(entries, list...)
		case *sighting:
			// The first sighting is the best, since what escapes is forgotten.
			if key := fmt.Sprintf("%p %s", event.origin, event.entry.Key); !origins[event.origin] && !sighted[key] {
				entries, sighted[key] = append(entries, event.entry), true
				f.noteSource(event.source, r)
			}
		}
	}
	if r.withStartUp && !f.isCommand { // other packages account for their own start-up
		entries = slices.DeleteFunc(entries, func(e *entry.Entry) bool { return !e.Pos.IsValid() })
	}
	return entries
}

// noteCode records which functions a root has followed, and returns an entry for each that it could not.
func (f *finder) noteCode(events []eval.Event, r root, entries []*entry.Entry) (unread []*entry.Entry) {
	wasCut := make(map[string]bool)
	for _, event := range events {
		if deferred, ok := event.(eval.Deferred); ok {
			// Its tools are in its own account, or in that of a caller from its own package.
			f.cut[deferred.Func] = true
			f.markReached(deferred.Func, wasCut)
			for caller := deferred.Callers; caller != nil; caller = caller.Caller {
				wasCut[caller.Func.ID] = wasCut[caller.Func.ID] || caller.Func.Unit == deferred.Func.Unit
			}
		}
		if cut, ok := event.(eval.Cut); ok {
			if !f.hidesNothing(cut.Func) {
				f.cut[cut.Func], unread = true, append(unread, f.unread(cut.Func, cut.Why))
			}
			if !f.program.IsTextOnly(cut.Func) {
				f.markReached(cut.Func, wasCut)
			}
		}
	}
	if r.doubt != nil || r.dead || len(entries) == 0 && !f.isCommand {
		return unread
	}
	// Code that calls a function for some other end than its tools, as an example may, has not replaced that function's account of them.
	replaces := !f.isCommand || slices.ContainsFunc(entries, func(e *entry.Entry) bool { return e.Kind != kinds.Server }) || hasRemovedTools(events)
	for _, event := range events {
		event, ok := event.(eval.Entered)
		if !ok {
			continue
		}
		fn := event.Func
		f.entered[fn] = true
		if !replaces || f.cutShort || runsAtStartUp(fn) && fn.Unit != f.own && !f.isCommand {
			continue
		}
		// What it refers to has been followed too, or is certainly never reached from here.
		ids := fn.Refs
		if fn.Role == ir.Function || fn.Role == ir.MethodFunc {
			ids = append(slices.Clip(ids), fn.ID)
		}
		for _, id := range ids {
			other := f.program.Func(id)
			if other == nil || other == r.fn || other.Unit.Library || wasCut[id] || !f.program.Leads(other) {
				continue
			}
			if other.Unit != f.own || !f.isCommand && f.ran[other] {
				f.covers[id] = true
			}
		}
	}
	return unread
}

// hasRemovedTools reports whether a root that ends with no entries had registered some.
func hasRemovedTools(events []eval.Event) bool {
	return slices.ContainsFunc(events, func(event eval.Event) bool {
		reg, ok := event.(*Registration)
		return ok && reg.entry.Kind != kinds.Server
	})
}

// markReached adds a function, and all that it may call on the way to a framework, to a set of IDs.
func (f *finder) markReached(fn *ir.Func, reached map[string]bool) {
	reached[fn.ID] = true
	for _, id := range fn.Refs {
		if callee := f.program.Func(id); callee != nil && !reached[id] && !callee.Unit.Library && f.program.Leads(callee) {
			f.markReached(callee, reached)
		}
	}
}

// unread returns the entry that stands for whatever a function registers past a bound.
func (f *finder) unread(fn *ir.Func, why *eval.Why) *entry.Entry {
	site := eval.Site{Func: fn, Pos: fn.Pos}
	e := &entry.Entry{Kind: kinds.Tool, Reason: "the function was not followed to its end, because of " + why.What, Foreign: !fn.Unit.Local}
	e.Source = manifest.Source{Package: fn.Unit.Path, Function: fn.Name, File: fn.File}
	e.Line, e.Col = fn.Position(fn.Pos)
	e.Key, e.Pos = place(site).String(), f.nearest(nil, site, why.Site)
	e.Gaps = []entry.Gap{{Key: "name", Cause: why.What, Place: place(site), Pos: e.Pos}}
	return e
}

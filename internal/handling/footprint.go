package handling

import (
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/effect"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
)

// This file sums up all that a handler may do. What it calls without being followed counts by what that mentions.

// A reach is what a function, and all that it may call, can do.
type reach struct {
	kinds    []effect.Kind
	packages []string // those of other modules
	// conflicts says that it may print or ask the user, and mutates that it may make a call which [run.mutation] judges.
	conflicts, mutates bool
}

func (r *reach) addKind(kind effect.Kind) {
	if !slices.Contains(r.kinds, kind) {
		r.kinds = append(r.kinds, kind)
	}
}

func (r *reach) addPackage(path string) {
	isSDK := strings.HasPrefix(path, "github.com/modelcontextprotocol/go-sdk/") || strings.HasPrefix(path, "github.com/mark3labs/mcp-go/")
	if !isSDK && !slices.Contains(r.packages, path) {
		r.packages = append(r.packages, path)
	}
}

func (r *reach) addReach(other *reach) {
	for _, kind := range other.kinds {
		r.addKind(kind)
	}
	for _, path := range other.packages {
		r.addPackage(path)
	}
	r.conflicts, r.mutates = r.conflicts || other.conflicts, r.mutates || other.mutates
}

func (t *Tracer) reachOf(fn *ir.Func) *reach {
	if t.reaches[fn] != nil {
		return t.reaches[fn]
	}
	total, seen := new(reach), make(map[*ir.Func]bool)
	var visit func(*ir.Func)
	visit = func(fn *ir.Func) {
		switch {
		case seen[fn] || fn.Unit.Library || fn.Role == ir.Variable: // a variable got its value at start-up
			return
		case t.program.LeadsToGoal(fn): // it mentions the handlers of the tools that it registers, which are judged by themselves
			return
		case t.reaches[fn] != nil:
			total.addReach(t.reaches[fn])
			return
		}
		seen[fn] = true
		for _, id := range fn.Refs {
			for _, callee := range t.addMention(total, id) {
				visit(callee)
			}
		}
	}
	visit(fn)
	t.reaches[fn] = total
	return total
}

// addMention adds what the mention of an ID does by itself, and returns the program's functions that it may call.
func (t *Tracer) addMention(to *reach, id string) []*ir.Func {
	if f, acts := effect.Of(id); acts {
		to.addKind(f.Kind)
		_, makesRequest := requestMakers[id]
		to.mutates = to.mutates || makesRequest || f.Kind == effect.WritesFile || f.Kind == effect.Command || strings.Contains(id, ".Exec")
		return nil
	}
	if id == StdoutID || slices.Contains(plainPrints, id) || slices.Contains(elicitations, id) {
		to.conflicts = true
		return nil
	}
	if callee := t.program.Func(id); callee != nil {
		return []*ir.Func{callee}
	}
	pkg := packageOf(id)
	if t.program.Has(pkg) {
		return t.program.Implementations(id)
	}
	if !isStandard(pkg) && !isLog(id) {
		to.addPackage(pkg)
	}
	return nil
}

// noteControl is told of the command, path, URL or query of an effect.
func (r *run) noteControl(kind effect.Kind, operand eval.Value) {
	for _, l := range r.labelsIn(ownText, operand) {
		if r.controls == nil {
			r.controls = make(map[effect.Kind][]string)
		}
		r.controls[kind] = append(r.controls[kind], l.key)
	}
}

func (r *run) footprint() *entry.Footprint {
	f := &entry.Footprint{Packages: slices.Sorted(slices.Values(r.packages)), Mentions: r.mentions}
	for _, kind := range effect.Kinds {
		if slices.Contains(r.kinds, kind) {
			f.Actions = append(f.Actions, entry.Action{Kind: kind, ControlledBy: slices.Compact(slices.Sorted(slices.Values(r.controls[kind])))})
		}
	}
	return f
}

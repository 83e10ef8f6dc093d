package framework

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
)

// Found is what one package registers.
type Found struct {
	Entries []*entry.Entry
	// Covers lists the roots in other packages that were evaluated again here. See [entry.Best].
	Covers []string
	// Edits lists the packages that it may hand a server which edits or hides tools. See [entry.Edit].
	Edits []string
	// Conversions lists those that were found here, for importers to try on their own values.
	Conversions []Conversion
	// Traced lists the tools whose handlers were called here.
	Traced []Traced
	// Prints lists the writes to standard output that meet a server on it, less those that an import has found.
	Prints []entry.Effect
	// Heavy lists, by ID, the functions that took long to follow here.
	Heavy []string
	// TraceMarked notes what a marked function does. It is nil if the package's code is not evaluated.
	TraceMarked func(*entry.Entry)
}

// A finder evaluates the roots of one package: the functions that code outside it can call.
type finder struct {
	*env

	program   *eval.Program
	m         *eval.Machine
	own       *ir.Unit
	isCommand bool

	entries     []*entry.Entry
	stray       []entry.Effect
	entered     map[*ir.Func]bool
	ran         map[*ir.Func]bool // as a root
	missed      map[*ir.Func]bool
	exposed     map[string]bool // the types whose methods code out of sight may call
	covers      map[string]bool
	edits       map[string]bool
	conversions []Conversion
	needed      map[Conversion]bool // those that a root here has run on an unknown value
	heavy       []string
	// cutShort says that a root passed a bound, so that what it refers to may or may not have been reached.
	cutShort bool
}

// Find evaluates the code of a package that leads to a framework.
func Find(in Input) *Found {
	f := &finder{
		env: newEnv(in), own: in.Units[len(in.Units)-1], isCommand: in.Package.Name() == "main",
		entered: make(map[*ir.Func]bool), needed: make(map[Conversion]bool), ran: make(map[*ir.Func]bool), missed: make(map[*ir.Func]bool),
		exposed: make(map[string]bool), covers: make(map[string]bool), edits: make(map[string]bool),
	}
	f.program = eval.NewProgram(f.model, in.Units, f.isCommand)
	leading := slices.DeleteFunc(slices.Clone(f.own.Content().Funcs), func(fn *ir.Func) bool {
		return !f.program.Leads(fn) || in.Wrappers[fn.ID] != nil
	})
	main := f.own.Func(f.own.Path + ".main")
	// A command's imports may register everything at start-up, with nothing in its own code to show for it.
	if len(leading) == 0 && (!f.isCommand || main == nil || !f.startsSomething()) && !f.hasOwnTools() {
		return new(Found)
	}
	f.strangers = make(map[eval.Value]*server)
	f.m = f.program.Start()
	if !f.isCommand {
		main = nil
	}
	f.runFirst(main)
	// A large program has many ways into the code that makes its tools. One account of that, and that of main, must do.
	f.model.Spare = func(fn *ir.Func) bool { return slices.Contains(f.heavy, fn.ID) || slices.Contains(in.Heavy, fn.ID) }
	f.runRoots(leading)
	f.model.Spare = nil
	f.convertOwnTools()
	f.runDead(leading)
	return &Found{
		Entries: f.best(), Covers: slices.Sorted(maps.Keys(f.covers)), Edits: slices.Sorted(maps.Keys(f.edits)),
		Conversions: f.conversions, Traced: f.traced, Prints: f.stray, Heavy: f.heavy,
	}
}

func (f *finder) startsSomething() bool {
	return slices.ContainsFunc(f.Units, func(unit *ir.Unit) bool {
		return !unit.Library && slices.ContainsFunc(unit.Content().Funcs, func(fn *ir.Func) bool { return fn.Role == ir.Init && f.program.Leads(fn) })
	})
}

// startUp returns the ID of the root that stands for a package's variables and init functions.
func startUp(unit *ir.Unit) string { return unit.Path + ".init" }

// runFirst sums up start-up, together with a command's main function.
func (f *finder) runFirst(main *ir.Func) {
	if main == nil {
		f.run(root{id: startUp(f.own), withStartUp: true, body: f.m.RunPostponed})
		return
	}
	for _, unit := range f.Units {
		if unit != f.own && !unit.Library && slices.ContainsFunc(unit.Content().Funcs, f.program.Leads) {
			f.covers[startUp(unit)] = true
		}
	}
	f.run(root{id: main.ID, fn: main, withStartUp: true, before: f.m.RunPostponed})
}

// runRoots evaluates what code outside the package can call, callers first, unless a root has called it already.
func (f *finder) runRoots(leading []*ir.Func) {
	// A method is best reached from the function that makes its receiver.
	isMethod := func(fn *ir.Func) bool { return fn.Role == ir.MethodFunc }
	methods := slices.DeleteFunc(slices.Clone(leading), func(fn *ir.Func) bool { return !isMethod(fn) })
	leading = append(slices.DeleteFunc(slices.Clone(leading), isMethod), methods...)
	for again := true; again; { // one root may expose the methods that are the next
		again = false
		visited := make(map[*ir.Func]bool)
		var visit func(fn *ir.Func)
		visit = func(fn *ir.Func) {
			if visited[fn] {
				return
			}
			visited[fn] = true
			for _, user := range f.own.Users(fn.ID) {
				visit(user)
			}
			if !f.ran[fn] && f.isRoot(fn) {
				f.run(root{id: fn.ID, fn: fn})
				again = true
			}
		}
		for _, fn := range leading {
			visit(fn)
		}
	}
}

func (f *finder) isRoot(fn *ir.Func) bool {
	users := f.program.Users(fn.ID)
	switch {
	case f.Wrappers[fn.ID] != nil || fn.Role == ir.Init || !f.program.Leads(fn):
		return false
	case fn.Role == ir.Variable:
		used := slices.ContainsFunc(users, func(user *ir.Func) bool { return f.entered[user] && user.Role != ir.Variable })
		return fn.Name == "_" || fn.Exported && !f.isCommand && !used
	case f.entered[fn]:
		return false
	case f.missed[fn] || f.cutShort && len(users) > 0:
		return true
	case fn.Role == ir.MethodFunc:
		return (fn.Exported || len(users) == 0) && (!f.isCommand || f.exposed[fn.ID[:strings.LastIndexByte(fn.ID, '.')]])
	}
	return fn.Exported && !f.isCommand
}

// runDead evaluates the functions and variables that nothing refers to, so that their tools can be checked and reported.
func (f *finder) runDead(leading []*ir.Func) {
	for _, fn := range leading {
		unused := !slices.ContainsFunc(f.program.Users(fn.ID), func(user *ir.Func) bool { return user != fn })
		private := !fn.Exported || f.isCommand
		if unused && private && (fn.Role == ir.Function && !f.entered[fn] || fn.Role == ir.Variable && fn.Name != "_" && !strings.Contains(fn.ID, "#")) {
			f.run(root{id: fn.ID, fn: fn, dead: true})
		}
	}
}

// best returns the best account of each entry, once.
func (f *finder) best() []*entry.Entry {
	var list []*entry.Entry
	byKey := make(map[string][]*entry.Entry)
	for _, e := range entry.Best(f.entries, func(e *entry.Entry) entry.Account { return e.Account }, nil) {
		repeated := slices.ContainsFunc(byKey[e.Key], func(other *entry.Entry) bool {
			return e.Dead && !other.Dead || other.Root == e.Root && other.Pos == e.Pos && e.Earlier == nil && reflect.DeepEqual(other.Entry, e.Entry)
		})
		if !repeated {
			list, byKey[e.Key] = append(list, e), append(byKey[e.Key], e)
		}
	}
	return list
}

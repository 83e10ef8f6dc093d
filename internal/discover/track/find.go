package track

import (
	"maps"
	"reflect"
	"slices"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/handling"
)

// Found is what one package registers.
type Found struct {
	Entries []*entry.Entry
	// Covers lists the roots that were evaluated again here, from a caller. See [entry.Best].
	Covers []string
	// Calls lists the exported functions that lead to a framework, and that the package may call. See [entry.Account.Uncalled].
	Calls []string
	// Edits lists the packages that it may hand a server which edits or hides tools. See [entry.Edit].
	Edits []string
	// Conversions lists those that were found here, for importers to try on their own values.
	Conversions []Conversion
	// Open lists the package's functions that leave a definition for their callers to finish.
	Open []Open
	// Setups has the handlers of the entries. See [entry.Entry.Setup].
	Setups []*handling.Setup
	// Prints lists the writes to standard output that come before a server starts to serve on it.
	Prints []entry.Print
	// Neighbours lists the imports in which the package may place a finding.
	Neighbours []finding.Neighbour
	// Program is the code that the handlers can reach. It is nil if the package has none to call.
	Program *handling.Program
}

// A finder evaluates the roots of one package.
type finder struct {
	*Env

	program   *eval.Program
	m         *eval.Machine // nil until the first root needs it
	own       *ir.Unit
	isCommand bool

	entries     []*entry.Entry
	strayPrints []entry.Print
	ran         map[*ir.Func]bool // as a root
	entered     map[*ir.Func]bool // from a root
	cut         map[*ir.Func]bool // called, but not followed
	exposed     map[string]bool   // the types whose methods code out of sight may call
	open        map[string]Open   // by ID, those of the imports included
	running     *ir.Func          // the root whose own code is in progress
	toServer    map[string]bool   // see [finder.leadsToServer]
	covers      map[string]bool
	edits       map[string]bool
	conversions []Conversion
	needed      map[Conversion]bool // those that a root here has run on an unknown value
	// cutShort says that a root passed its bound, so that what it refers to may or may not have been reached.
	cutShort bool
}

// Find evaluates the code of a package that defines entries or, in a command, serves them.
func Find(in Input, models *Models) *Found {
	f := &finder{
		Env: NewEnv(in, models), own: in.Units[len(in.Units)-1], isCommand: in.Package.Name() == "main",
		ran: make(map[*ir.Func]bool), entered: make(map[*ir.Func]bool), cut: make(map[*ir.Func]bool),
		exposed: make(map[string]bool), open: make(map[string]Open), covers: make(map[string]bool), edits: make(map[string]bool),
		needed: make(map[Conversion]bool),
	}
	f.program = eval.NewProgram(f.EvalModel, in.Units, f.isCommand)
	f.EvalModel.Bound, f.EvalModel.StandsAlone = f.boundFor, f.standsAlone
	for _, o := range in.Open {
		f.open[o.Func] = o
	}
	if f.isCommand {
		f.runMain()
	} else {
		f.runStartUp()
	}
	f.runDefiners()
	f.convertOwnTools()
	f.runDead()
	return &Found{
		Entries: f.best(), Covers: slices.Sorted(maps.Keys(f.covers)), Edits: slices.Sorted(maps.Keys(f.edits)),
		Calls: f.called(), Conversions: f.conversions, Open: f.ownOpen(), Setups: f.setups, Prints: f.strayPrints,
	}
}

// machine returns the machine as start-up leaves it. Most packages have no root, and so never start.
func (f *finder) machine() *eval.Machine {
	if f.m == nil {
		f.m = f.program.Start()
	}
	return f.m
}

// best returns the best account of each entry, once.
func (f *finder) best() []*entry.Entry {
	var list []*entry.Entry
	byKey := make(map[string][]*entry.Entry)
	// A command covers only roots of other packages, so those of its own are all that is left to sort out here.
	for _, e := range entry.Best(f.entries, func(e *entry.Entry) entry.Account { return e.Account }, entry.Coverage{ByCaller: f.covers}) {
		repeated := slices.ContainsFunc(byKey[e.Key], func(other *entry.Entry) bool {
			if e.Dead && !other.Dead {
				return true
			}
			return other.Root == e.Root && other.Pos == e.Pos && e.Earlier == nil && reflect.DeepEqual(other.Entry, e.Entry)
		})
		if !repeated {
			list, byKey[e.Key] = append(list, e), append(byKey[e.Key], e)
		}
	}
	return list
}

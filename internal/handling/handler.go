package handling

import (
	"go/types"
	"slices"
	"sync"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
)

// A Program is the code that the handlers of one package can reach. It is safe for concurrent use.
type Program struct {
	*eval.Program
	pkg *types.Package
	// isInert reports whether a dependency that is not read imports nothing with which to act on the world.
	isInert  func(path string) bool
	reaches  sync.Map // from *ir.Func to bool; see [Program.mayAct]
	mentions sync.Map // from *ir.Func to the result of [Program.mentionsIn]
	// connectorRecords has, by *ir.Func, what gives the result of [Program.recordOfConnector].
	connectorRecords sync.Map
}

// NewProgram returns the program of a package. The units have its own code last.
func NewProgram(pkg *types.Package, units []*ir.Unit, isInert func(path string) bool) *Program {
	return &Program{Program: eval.NewProgram(model(), units, pkg.Name() == "main"), pkg: pkg, isInert: isInert}
}

// A Handler is an entry with the function that answers its calls. It is safe for concurrent use.
type Handler struct {
	Entry *entry.Entry
	Input *Input
	Setup *Setup
	// Server is never nil. It is empty if the server is not in sight.
	Server *Server
	// Signature is that of the function that the framework calls.
	Signature *ir.Detail

	program *Program
	code    []*ir.Func
	// isIndirect says that the bound function is not the handler, but returns it.
	isIndirect bool

	generalOnce sync.Once
	general     *Record
	// skipsMiddleware, costly, connectors and replays are what the general call has learned for the others.
	// See [Handler.runGeneral], follow.go, connect.go and replay.go.
	skipsMiddleware    bool
	costly, connectors map[*ir.Func]bool
	replays            map[*ir.Func][]*replay
	// sites has those of the general call's operations.
	sites map[eval.Site]bool

	mu    sync.Mutex
	tried map[trial]*Record
}

// New returns the handler of an entry. It calls nothing yet.
func (p *Program) New(e *entry.Entry, s *Setup) *Handler {
	h := &Handler{
		Entry: e, Input: InputOf(e), Setup: s, Server: s.Server, Signature: s.Signature.Detail(), program: p, code: s.Code,
		costly: make(map[*ir.Func]bool), connectors: make(map[*ir.Func]bool),
		sites: make(map[eval.Site]bool), replays: make(map[*ir.Func][]*replay), tried: make(map[trial]*Record),
	}
	if h.Server == nil {
		h.Server = new(Server)
	}
	if GivesHandler(s.Signature) {
		h.isIndirect, h.Signature = true, h.Signature.Results[0].Detail()
	}
	return h
}

// Program returns the code that the handler can reach.
func (h *Handler) Program() *eval.Program { return h.program.Program }

// Package returns the path of the package under analysis.
func (h *Handler) Package() string { return h.program.pkg.Path() }

// IsInUserCode reports whether the user can edit the entry, or any part of its handler.
func (h *Handler) IsInUserCode() bool {
	return !h.Entry.Foreign || slices.ContainsFunc(h.code, func(fn *ir.Func) bool { return fn.Unit.Local })
}

// Code returns the handler's own function, followed by those that it wraps.
func (h *Handler) Code() []*ir.Func { return h.code }

// Start returns the location of the handler itself.
func (h *Handler) Start() Location {
	return Location{Site: eval.Site{Func: h.code[0], Pos: h.code[0].Pos}}
}

// General returns the record of the call in which each argument is anything that the server lets through.
func (h *Handler) General() *Record {
	h.generalOnce.Do(func() { h.general = h.runGeneral() })
	return h.general
}

// runGeneral makes the general call. If the server's middleware is not seen to call the handler, it and all later calls go without.
func (h *Handler) runGeneral() *Record {
	r := newRecorder(h, nil, Options{})
	r.isGeneral = true
	if r.run(); r.hasEnteredHandler || h.middleware() == nil {
		return r.record
	}
	h.skipsMiddleware = true
	r = newRecorder(h, nil, Options{})
	r.isGeneral = true
	r.run()
	r.giveUp(h.Start(), "middleware that is not seen to call the handler")
	return r.record
}

// Surroundings returns the record of a general call in which only the server's middleware and the handler's wrappers run.
// A stub takes the place of the function that is declared at the given place, and of all that this calls.
func (h *Handler) Surroundings(inner entry.Place) *Record {
	r := newRecorder(h, nil, Options{})
	r.stub = inner
	r.run()
	if !r.hasReachedStub {
		r.giveUp(h.Start(), "middleware that is not seen to call the handler")
	}
	return r.record
}

// IsOpaque reports whether the arguments pass out of sight before any is read, so that no concrete call can show more than the general one.
func (h *Handler) IsOpaque() bool {
	return h.General().Gap != nil && h.Input.Names != nil && !slices.ContainsFunc(h.Input.Names, h.General().IsRead)
}

// An Exploration is a call with unknown arguments of the right types, of which some are fixed.
type Exploration struct {
	// Omitted has the keys of the arguments that are left out, and Given those that are there and not empty.
	Omitted, Given []string
}

// Explore returns the record of such a call. If it has no path that succeeds, no call of that kind does.
// It does not follow calls into other modules.
func (h *Handler) Explore(e Exploration) *Record {
	if h.IsOpaque() {
		return h.General()
	}
	r := newRecorder(h, nil, Options{})
	r.exploration = e
	r.run()
	return r.record
}

// Options say how a concrete call is made, and how much of it is recorded.
type Options struct {
	// IsThorough follows the paths on which an outside call or a setting causes an error, and the functions
	// that no argument bears on. Without it, a call leaves out the first and takes the results of the second from the general call.
	IsThorough bool
	// MaxEffects, unless it is 0, stops the call once it has had so many effects. The record then has no outcome.
	MaxEffects int
	// WithOperations asks for [Record.Operations].
	WithOperations bool
	// ClientRefuses makes each request to the client fail.
	ClientRefuses bool
	// IsBare leaves out the parts of a request that a client need not send, such as its _meta.
	IsBare bool
	// EmptyKey is a key, from [Record.ContextReads], for which the context has no value.
	EmptyKey string
}

// Try returns the record of a concrete call. It does not ask whether the server would let the call through; see [Handler.Accepts].
func (h *Handler) Try(call Call, options Options) *Record {
	h.General()
	record := h.try(call, options)
	// Some calls succeed only if an outside one fails, as the test that a file is not there yet does.
	mayNeedFailure := !record.MaySucceed() && (record.Effects != nil || record.Outcomes == nil)
	if record.hasAssumedSuccess && mayNeedFailure && options.MaxEffects == 0 {
		options.IsThorough = true
		return h.try(call, options)
	}
	return record
}

func (h *Handler) try(call Call, options Options) *Record {
	key := trial{call.key(), options}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.tried[key] == nil {
		r := newRecorder(h, &call, options)
		r.run()
		h.tried[key] = r.record
	}
	return h.tried[key]
}

// A trial is a concrete call, by its key, with its options.
type trial struct {
	call    string
	options Options
}

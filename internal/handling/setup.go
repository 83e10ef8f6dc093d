package handling

import (
	"crypto/sha256"

	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
)

// A Setup is an entry's handler as the program has set it up. Package framework makes it.
type Setup struct {
	// Key is the same wherever one definition is set up with the same schemas and the same code. Schemas is the same whatever the code.
	Key, Schemas Key
	// Function is the handler, with all that it has captured.
	Function *eval.Snapshot
	// Signature is its type. Code has its own function first, and then those that it wraps.
	Signature *ir.Type
	Code      []*ir.Func
	// Server is nil unless the entry is on an MCP server.
	Server *Server
	// IsOnStdio says that the server is seen to serve it on standard output.
	IsOnStdio bool
	// RefusesClientRequests says that it is seen to serve revision 2026-07-28, on which a server sends its client no requests.
	RefusesClientRequests bool
}

// A Key is a hash that tells setups apart.
type Key [sha256.Size]byte

// A Server is what an MCP server does around the calls of its handlers.
type Server struct {
	// IsWhole says that a command makes it, so that nothing out of sight can add middleware.
	IsWhole bool
	// Middleware has the functions that wrap its handlers, outermost first.
	Middleware []Middleware
	// ReadsErrors says that hooks, or code that takes handlers out of the server, may see the errors that they return.
	ReadsErrors bool
	// Recovers has the kinds of entry for which it turns a handler's panic into an error.
	Recovers []kinds.Kind
}

// SetupOf returns the setup of a marked function, or nil if that has no code.
func (p *Program) SetupOf(id string) *Setup {
	code := p.Func(id)
	if code == nil {
		return nil
	}
	m, function := p.Idle(), &eval.Func{ID: id}
	if code.Role == ir.MethodFunc {
		function.Receiver = m.Unknown("the receiver")
	}
	return &Setup{
		Key: sha256.Sum256([]byte(id)), Function: m.Freezer().Freeze(function), Signature: m.Signature(function), Code: []*ir.Func{code},
	}
}

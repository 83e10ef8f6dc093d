package host

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/support/spell"
	"github.com/toolvet/toolvet/internal/support/uri"
)

// A Job is what the program is to do.
type Job struct {
	// Call names the one function to call. If it is empty, the program serves.
	Call string
	// Arguments has those of the call, unless they are on standard input.
	Arguments string
	// Yes answers every question of the function's. Otherwise OnTerminal says that standard input can.
	Yes, OnTerminal bool
	// Address is where to serve over HTTP, or "" for standard input and output.
	Address               string
	Agents, Confirm, Meta bool
}

// Loopback returns an address with its host made explicit. It refuses any other host, since the server has no authorization.
func Loopback(address string) (string, error) {
	name, port, err := net.SplitHostPort(address)
	if err != nil {
		return "", errors.New("write :PORT, or 127.0.0.1:PORT")
	}
	if name == "" || name == "localhost" {
		name = "127.0.0.1"
	}
	if ip, err := netip.ParseAddr(name); err != nil || !ip.IsLoopback() {
		return "", errors.New("toolvet serves only on loopback, since anyone who reaches it can run the tools")
	}
	return net.JoinHostPort(name, port), nil
}

// CheckJob fails if a program lacks the function to call, or has none to serve.
func (p *Program) CheckJob(job Job, named []fragment.Loaded) error {
	var names []string
	var registered *entry.Entry
	for _, pkg := range named {
		for _, e := range pkg.Declared.Entries {
			if !e.Marked() && e.MCP && job.Call != "" && (e.AnswersTo(job.Call) || e.Kind == kinds.Template && uri.Matches(e.ID(), job.Call)) {
				registered = e
			}
			if !e.Marked() || e.Kind == kinds.Graph {
				continue
			}
			names = append(names, e.Name)
			if isMeant := job.Call == "" || e.AnswersTo(job.Call); isMeant && slices.Contains(p.Names, e.Name) {
				return nil
			}
		}
	}
	switch {
	case job.Call == "":
		return errors.New("there is no marked function to serve")
	case registered != nil:
		return fmt.Errorf("%s is registered with %s, so only its own server can run it; add the command that starts that, as in -- go run ., or give its -url",
			registered.Label(), registered.Source.Framework)
	case p.Skipped != nil:
		return fmt.Errorf("%q cannot be called", job.Call)
	}
	return fmt.Errorf("no marked function is named %q%s", job.Call, spell.Hint(job.Call, names, "; toolvet list has the names"))
}

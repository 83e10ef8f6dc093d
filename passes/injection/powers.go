package injection

import (
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/handling"
	"github.com/toolvet/toolvet/internal/support/effect"
	"github.com/toolvet/toolvet/passes/calls"
)

// This file tells when a splice gives a model nothing that it was not meant to have. A tool that runs
// any command is there to do so, and a quote in its working directory adds nothing to that.

// powers has the kinds of effect whose whole command, statement, URL or path some argument is.
type powers map[effect.Kind]bool

func powersOfHandler(general *handling.Record) powers {
	p := make(powers)
	for _, e := range general.Effects {
		p[e.Kind] = p[e.Kind] || len(calls.Controllers(e)) > 0
	}
	return p
}

// covers reports whether a handler that has these powers can do anyway what a splice at a sink lets it.
func (p powers) covers(d delivery) bool {
	return p[d.Kind] || p[effect.Command] && d.Kind != effect.HTTP && d.Kind != effect.SQL || p[effect.Write] && d.Kind == effect.Read
}

// serverPowers has the powers of each server's tools that are always served, by the server's name.
type serverPowers map[string]powers

// powersOfServers finds them. A library does not know what is always served, and leaves it to a command to raise a note.
func powersOfServers(entries []*entry.Entry) serverPowers {
	all := make(serverPowers)
	for _, e := range entries {
		isServed := e.Always || e.Marked() || !e.FromMain && !e.Unconfirmed
		if e.Kind != kinds.Tool || e.Behaviour == nil || !isServed {
			continue
		}
		if all[e.Server] == nil {
			all[e.Server] = make(powers)
		}
		for _, one := range e.Behaviour.Effects {
			// To fetch any URL is not to use the credentials of another request.
			isOtherHost := one.Kind == string(effect.HTTP) && !strings.HasPrefix(one.Target, "{}")
			all[e.Server][effect.Kind(one.Kind)] = all[e.Server][effect.Kind(one.Kind)] || one.ControlledBy != nil && !isOtherHost
		}
	}
	return all
}

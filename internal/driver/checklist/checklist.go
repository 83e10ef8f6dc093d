// Package checklist gives the drivers the checks, with what they need to know of each.
package checklist

import (
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/passes/marker"
	"github.com/toolvet/toolvet/passes/portability"
	"github.com/toolvet/toolvet/passes/unresolved"
)

// Options are the settings that some checks take.
type Options struct {
	// Targets names the providers to check portability for.
	Targets []string
	// Server is the name that clients put before a tool's, in place of the server's own.
	Server string
	// Complete makes a finding of each thing that could not be read.
	Complete bool
	// Notes makes every check report its advice too.
	Notes bool
}

// Marker is the name of the check of directives.
const Marker = "marker"

// Names returns the name of every check, in the order of the help.
func Names() []string { return rule.Checks() }

// New returns the check of a name, which must be one of [Names].
func New(name string, options Options) (*analysis.Analyzer, error) {
	switch name {
	case Marker:
		return marker.Analyzer, nil
	case "unresolved":
		return unresolved.New(options.Complete), nil
	case "portability":
		a, err := portability.New(options.Targets...)
		if err != nil {
			return nil, err
		}
		return a, a.Flags.Set("server", options.Server)
	}
	others := marker.Analyzer.Requires // every check that takes no options is among them
	return others[slices.IndexFunc(others, func(a *analysis.Analyzer) bool { return a.Name == name })], nil
}

// OnceALine reports whether the packages whose tools share a faulty line have one finding of a check between them,
// if the driver sees them all.
func OnceALine(name string) bool { return name == "protocol" || name == "injection" }

// NeedsAll reports whether a check reports what is absent, and so may be wrong about a package of which only a part was evaluated.
func NeedsAll(name string) bool {
	return slices.Contains([]string{Marker, "graph", "unregistered", "unresolved"}, name)
}

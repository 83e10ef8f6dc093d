// Package checklist is the one list of checks. The command's flags and help, the
// other drivers, and the names that an ignore directive takes all come from it.
package checklist

import (
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/passes/annotations"
	"github.com/toolvet/toolvet/passes/description"
	"github.com/toolvet/toolvet/passes/generated"
	"github.com/toolvet/toolvet/passes/graph"
	"github.com/toolvet/toolvet/passes/handler"
	"github.com/toolvet/toolvet/passes/injection"
	"github.com/toolvet/toolvet/passes/jsontype"
	"github.com/toolvet/toolvet/passes/portability"
	"github.com/toolvet/toolvet/passes/protocol"
	"github.com/toolvet/toolvet/passes/resource"
	"github.com/toolvet/toolvet/passes/schematag"
	"github.com/toolvet/toolvet/passes/sdkschema"
	"github.com/toolvet/toolvet/passes/signature"
	"github.com/toolvet/toolvet/passes/stdio"
	"github.com/toolvet/toolvet/passes/toolname"
	"github.com/toolvet/toolvet/passes/unregistered"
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

// A Check is one row of the list.
type Check struct {
	Name string
	// Analyzer is the check, if it takes no options. Otherwise New makes it.
	Analyzer *analysis.Analyzer
	New      func(Options) (*analysis.Analyzer, error)
	// OnceALine says that the packages whose tools share a faulty line have one finding between them, if the driver sees them all.
	OnceALine bool
	// NeedsAll says that it reports what is absent, and so would be wrong about a package of which only a part was evaluated.
	NeedsAll bool
}

// Marker is the name of the check that comes before all those in [Others]. It
// requires them, to see which ignore directives they use, and so cannot be among them.
const Marker = "marker"

// Others lists the checks in the order of the help.
var Others = []Check{
	fixed(signature.Analyzer),
	fixed(description.Analyzer),
	fixed(jsontype.Analyzer),
	fixed(schematag.Analyzer),
	fixed(toolname.Analyzer),
	fixed(sdkschema.Analyzer),
	{Name: "portability", New: func(o Options) (*analysis.Analyzer, error) {
		a, err := portability.New(o.Targets...)
		if err != nil {
			return nil, err
		}
		return a, a.Flags.Set("server", o.Server)
	}},
	fixed(handler.Analyzer),
	{Name: "protocol", Analyzer: protocol.Analyzer, OnceALine: true},
	{Name: "injection", Analyzer: injection.Analyzer, OnceALine: true},
	fixed(resource.Analyzer),
	fixed(stdio.Analyzer),
	fixed(annotations.Analyzer),
	{Name: "graph", Analyzer: graph.Analyzer, NeedsAll: true},
	{Name: "unregistered", Analyzer: unregistered.Analyzer, NeedsAll: true},
	fixed(generated.Analyzer),
	{Name: "unresolved", NeedsAll: true, New: func(o Options) (*analysis.Analyzer, error) { return unresolved.New(o.Complete), nil }},
}

func fixed(a *analysis.Analyzer) Check { return Check{Name: a.Name, Analyzer: a} }

// Names returns the name of every check.
func Names() []string {
	names := []string{Marker}
	for _, check := range Others {
		names = append(names, check.Name)
	}
	return names
}

// NeedsAll reports whether a check may be wrong about a package of which only a part was evaluated.
func NeedsAll(name string) bool {
	return name == Marker || slices.ContainsFunc(Others, func(c Check) bool { return c.Name == name && c.NeedsAll })
}

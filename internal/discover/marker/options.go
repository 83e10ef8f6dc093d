package marker

import (
	"slices"

	"github.com/toolvet/toolvet/internal/discover/marker/directive"
	"github.com/toolvet/toolvet/internal/gosrc/source"
)

// Options are what //toolvet:options chooses for the marked functions of a package.
type Options struct {
	// ToolNames puts a tool's name in place of the Go name that starts its description.
	ToolNames bool
}

var optionNames = []string{"toolnames"}

func (s *scanner) readOptions(list []directive.Directive) {
	b := &builder{scanner: s}
	for _, d := range list {
		args, ok := b.args(d)
		if ok && len(args) == 0 || source.InTest(s.pass.Fset, d.Pos) { // only some drivers read tests
			s.errorf(d.Pos, "%soptions does nothing here; put it in a file that is no test, with toolnames", directive.Prefix)
			continue
		}
		for _, arg := range args {
			if arg.Key != "" || !slices.Contains(optionNames, arg.Value) {
				s.misspelled(arg.Pos, arg.Key+arg.Raw, optionNames, "unknown option %q", arg.Key+arg.Raw)
				continue
			}
			s.Options.ToolNames = true
		}
	}
}

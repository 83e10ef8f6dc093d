package driver

import (
	"sync"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/packages"

	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/gosrc/source"
	"github.com/toolvet/toolvet/internal/support/fault"
)

// imported gathers what the checks find in the user's packages that were not named, where they run only for the sake of their facts.
type imported struct {
	named, checks map[string]bool

	mu       sync.Mutex
	findings map[string]Finding
}

func newImported(roots []*packages.Package, checks []*analysis.Analyzer) *imported {
	i := &imported{named: make(map[string]bool), checks: make(map[string]bool), findings: make(map[string]Finding)}
	for _, p := range roots {
		i.named[p.PkgPath] = true
	}
	for _, a := range checks {
		i.checks[a.Name] = true
	}
	return i
}

// collect is a wrapper that looks at each result. The checker keeps only those of the named packages.
func (i *imported) collect(run fault.Run) fault.Run {
	return func(pass *analysis.Pass) (any, error) {
		result, err := run(pass)
		judged, isCheck := result.(checkResult)
		if !isCheck || i.named[pass.Pkg.Path()] || !source.Local(pass) {
			return result, err
		}
		i.mu.Lock()
		defer i.mu.Unlock()
		for _, r := range judged.Reports() {
			if i.checks[r.Rule.Check()] && r.Level > rule.Note && !r.IsRepeat && !r.IfUncalled {
				i.findings[r.ID] = Finding{Identity: r.Identity, Reporter: pass.Pkg.Path(), Position: pass.Fset.Position(r.Pos), Message: r.Message}
			}
		}
		return result, err
	}
}

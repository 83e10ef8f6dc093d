package driver

import (
	"sync"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/packages"

	"github.com/toolvet/toolvet/internal/fault"
	"github.com/toolvet/toolvet/internal/gosrc/source"
)

// imported gathers what the checks find in the user's packages that were not named, where they run only for the sake of their facts.
type imported struct {
	named, checks map[string]bool

	mu       sync.Mutex
	findings map[Finding]bool
}

func newImported(roots []*packages.Package, checks []*analysis.Analyzer) *imported {
	i := &imported{named: make(map[string]bool), checks: make(map[string]bool), findings: make(map[Finding]bool)}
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
		judged, isCheck := result.(interface {
			Unreported() (string, []analysis.Diagnostic)
		})
		if !isCheck || i.named[pass.Pkg.Path()] || !source.Local(pass) {
			return result, err
		}
		i.mu.Lock()
		defer i.mu.Unlock()
		check, diagnostics := judged.Unreported()
		for _, d := range diagnostics {
			if i.checks[check] {
				i.findings[Finding{Check: check, Position: pass.Fset.Position(d.Pos), Message: d.Message, Package: pass.Pkg.Path()}] = true
			}
		}
		return result, err
	}
}

package driver

import (
	"context"
	"go/types"
	"os"
	"slices"
	"sync"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/packages"

	"github.com/toolvet/toolvet/internal/driver/load"
	"github.com/toolvet/toolvet/internal/fault"
	"github.com/toolvet/toolvet/passes/registrations"
)

// An Incremental runs the same checks on one snapshot after another, and repeats no pass on a package that has not changed.
// It is not safe for concurrent use.
type Incremental struct {
	Checks []*analysis.Analyzer

	// done has the passes of the last complete run. A run that is cut short adds none, since its passes may have left work half done.
	done map[passKey]*outcome
}

type passKey struct {
	pkg      *types.Package
	analyzer string
}

// An outcome is all that one pass gave.
type outcome struct {
	result       any
	diagnostics  []analysis.Diagnostic
	packageFacts []analysis.Fact
	objectFacts  []analysis.ObjectFact
}

// Check returns what [Run] would for the snapshot.
func (inc *Incremental) Check(ctx context.Context, s *load.Snapshot) (*Result, error) {
	result, done, err := inc.run(ctx, s, s.Roots, nil)
	if err == nil {
		inc.done = done
	}
	return result, err
}

// Preview returns, sooner, some of the findings: those of the definitions that use the edited files, without main.
// It returns nil if it would not be sooner.
func (inc *Incremental) Preview(ctx context.Context, s *load.Snapshot) (*Result, error) {
	roots := slices.DeleteFunc(slices.Clone(s.Roots), func(p *packages.Package) bool {
		return p.Name == "main" || !slices.ContainsFunc(p.GoFiles, func(name string) bool { return slices.Contains(s.Edited, name) })
	})
	if inc.done == nil || len(roots) != 1 {
		return nil, nil
	}
	result, _, err := inc.run(ctx, s, roots, roots[0].Types)
	return result, err
}

// run checks some roots. Of the package that is narrowed, which may be nil, it evaluates only what the edits bear on.
func (inc *Incremental) run(ctx context.Context, s *load.Snapshot, roots []*packages.Package, narrowed *types.Package) (*Result, map[passKey]*outcome, error) {
	var mu sync.Mutex
	done := make(map[passKey]*outcome)
	reuse := func(run fault.Run) fault.Run {
		return func(pass *analysis.Pass) (_ any, err error) {
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			if pass.Analyzer.Name == registrations.Scoping.Name {
				scope := &registrations.Scope{IsStale: func() bool { return ctx.Err() != nil }}
				if pass.Pkg == narrowed {
					scope.Files = s.Edited
				}
				return scope, nil
			}
			key := passKey{pass.Pkg, pass.Analyzer.Name}
			o := inc.done[key]
			if o != nil {
				o.replay(pass)
			} else if o, err = record(run, pass); err != nil {
				return nil, err
			}
			mu.Lock()
			defer mu.Unlock()
			done[key] = o
			return o.result, nil
		}
	}
	result, err := checkWith(roots, inc.Checks, reuse, readWith(func(name string) ([]byte, error) {
		if text, isOwn := s.Texts[name]; isOwn {
			return text, nil
		}
		return os.ReadFile(name)
	}))
	if ctx.Err() != nil {
		return nil, nil, ctx.Err()
	}
	return result, done, err
}

func record(run fault.Run, pass *analysis.Pass) (o *outcome, err error) {
	o = new(outcome)
	inner := *pass
	inner.Report = func(d analysis.Diagnostic) {
		o.diagnostics = append(o.diagnostics, d)
		pass.Report(d)
	}
	inner.ExportPackageFact = func(fact analysis.Fact) {
		o.packageFacts = append(o.packageFacts, fact)
		pass.ExportPackageFact(fact)
	}
	inner.ExportObjectFact = func(object types.Object, fact analysis.Fact) {
		o.objectFacts = append(o.objectFacts, analysis.ObjectFact{Object: object, Fact: fact})
		pass.ExportObjectFact(object, fact)
	}
	o.result, err = run(&inner)
	return o, err
}

func (o *outcome) replay(pass *analysis.Pass) {
	for _, d := range o.diagnostics {
		pass.Report(d)
	}
	for _, fact := range o.packageFacts {
		pass.ExportPackageFact(fact)
	}
	for _, f := range o.objectFacts {
		pass.ExportObjectFact(f.Object, f.Fact)
	}
}

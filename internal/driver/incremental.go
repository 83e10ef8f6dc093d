package driver

import (
	"cmp"
	"context"
	"go/types"
	"maps"
	"os"
	"slices"
	"sync"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/packages"

	"github.com/toolvet/toolvet/internal/driver/load"
	"github.com/toolvet/toolvet/internal/support/fault"
	"github.com/toolvet/toolvet/passes/registrations"
)

// An Incremental runs the same checks on one snapshot after another, and repeats no pass on a package that has not changed.
// It is not safe for concurrent use.
type Incremental struct {
	Checks []*analysis.Analyzer

	// done has the work of the last complete run. A run that is cut short adds none, since its passes may have left work half done.
	done map[*types.Package]*work
}

// A work is what the passes did for one package.
type work struct {
	mu       sync.Mutex
	outcomes map[string]*outcome // by analyzer
}

// An outcome is all that one pass gave.
type outcome struct {
	result       any
	diagnostics  []analysis.Diagnostic
	packageFacts []analysis.Fact
	objectFacts  []analysis.ObjectFact
}

// Check returns what [Job.Run] would for the snapshot.
func (inc *Incremental) Check(ctx context.Context, s *load.Snapshot) (*Result, error) {
	r := &incrementalRun{ctx: ctx, Snapshot: s, work: make(map[*types.Package]*work)}
	reused := make(map[*types.Package]bool)
	for p := range packages.Postorder(s.Roots) {
		isReusable := inc.done[p.Types] != nil
		for _, imported := range p.Imports {
			isReusable = isReusable && reused[imported.Types]
		}
		reused[p.Types], r.work[p.Types] = isReusable, newWork()
		if isReusable {
			r.work[p.Types] = inc.done[p.Types].clone()
		}
	}
	result, err := r.check(s.Roots, inc.Checks)
	if err == nil {
		inc.done = r.work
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
	r := &incrementalRun{ctx: ctx, Snapshot: s, work: make(map[*types.Package]*work), narrowed: roots[0].Types}
	for p := range packages.Postorder(roots) {
		r.work[p.Types] = cmp.Or(inc.done[p.Types], newWork()).clone()
	}
	return r.check(roots, inc.Checks)
}

func newWork() *work {
	return &work{outcomes: make(map[string]*outcome)}
}

func (w *work) clone() *work {
	return &work{outcomes: maps.Clone(w.outcomes)}
}

type incrementalRun struct {
	*load.Snapshot

	ctx  context.Context // a run lasts for one call
	work map[*types.Package]*work
	// narrowed is the package, if any, of which only what the edits bear on is evaluated.
	narrowed *types.Package
}

func (r *incrementalRun) check(roots []*packages.Package, checks []*analysis.Analyzer) (*Result, error) {
	result, err := checkWith(roots, checks, r.reuse, readWith(r.readFile))
	if r.ctx.Err() != nil {
		return nil, r.ctx.Err()
	}
	return result, err
}

func (r *incrementalRun) readFile(name string) ([]byte, error) {
	if text, isOwn := r.Texts[name]; isOwn {
		return text, nil
	}
	return os.ReadFile(name)
}

// reuse is a wrapper that replays a pass's outcome, or else runs it and keeps that.
func (r *incrementalRun) reuse(run fault.Run) fault.Run {
	return func(pass *analysis.Pass) (any, error) {
		if r.ctx.Err() != nil {
			return nil, r.ctx.Err()
		}
		w := r.work[pass.Pkg]
		if pass.Analyzer.Name == registrations.Scoping.Name {
			return r.scopeOf(pass.Pkg), nil
		}
		w.mu.Lock()
		earlier := w.outcomes[pass.Analyzer.Name]
		w.mu.Unlock()
		if earlier != nil {
			earlier.replay(pass)
			return earlier.result, nil
		}
		o, err := record(run, pass)
		if err == nil {
			w.mu.Lock()
			defer w.mu.Unlock()
			w.outcomes[pass.Analyzer.Name] = o
		}
		return o.result, err
	}
}

func (r *incrementalRun) scopeOf(pkg *types.Package) *registrations.Scope {
	scope := &registrations.Scope{WithEffects: true, IsStale: func() bool { return r.ctx.Err() != nil }}
	if pkg == r.narrowed {
		scope.Files = r.Edited
	}
	return scope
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

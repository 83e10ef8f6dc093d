package lsp

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/modfile"

	"github.com/toolvet/toolvet/internal/driver"
	"github.com/toolvet/toolvet/internal/driver/baseline"
	"github.com/toolvet/toolvet/internal/driver/budget"
	"github.com/toolvet/toolvet/internal/driver/checklist"
	"github.com/toolvet/toolvet/internal/driver/fix"
	"github.com/toolvet/toolvet/internal/driver/load"
	"github.com/toolvet/toolvet/internal/driver/settings"
)

// A module is one Go module that the user works in.
type module struct {
	dir string
	// view is guarded by the server's lock. The rest belongs to the goroutine that analyses.
	view *view

	watcher   *load.Watcher
	checker   *driver.Incremental
	settings  settings.Settings
	baseline  []baseline.Record
	complaint string // the last error that the user was told of
}

func newModule(dir, tags string) *module {
	return &module{dir: dir, view: new(view), watcher: load.NewWatcher(load.Config{Dir: dir, Tags: tags, Tests: true})}
}

func isDependency(dir string) bool {
	name := filepath.Join(dir, "go.mod")
	data, _ := os.ReadFile(name) // one that cannot be read is reported when it is loaded
	info, err := os.Stat(name)
	isInCache := err == nil && info.Mode()&0o200 == 0 && strings.Contains(dir, "@v")
	return isInCache || slices.Contains([]string{"std", "cmd"}, modfile.ModulePath(data))
}

// workspaceModules returns the directories that a go.work in a directory uses.
func workspaceModules(dir string) (dirs []string) {
	data, _ := os.ReadFile(filepath.Join(dir, "go.work")) // most directories have none
	work, err := modfile.ParseWork("go.work", data, nil)
	if err != nil {
		return nil // it is reported when a module is loaded
	}
	for _, use := range work.Use {
		if filepath.IsAbs(use.Path) {
			dirs = append(dirs, use.Path)
		} else {
			dirs = append(dirs, filepath.Join(dir, use.Path))
		}
	}
	return dirs
}

// readSettings reads the settings and the baseline again, which is cheaper than to watch them.
func (m *module) readSettings() error {
	s, err := settings.Read(m.dir, m.dir)
	if err != nil {
		return err
	}
	m.baseline = nil
	if s.Baseline != "" {
		m.baseline, err = baseline.Read(s.Baseline)
		if err != nil {
			return err
		}
	}
	if m.checker == nil || !reflect.DeepEqual(s, m.settings) {
		m.settings, m.checker = s, new(driver.Incremental)
		m.checker.Checks, err = s.Checks()
	}
	return err
}

// analyze shows each view of the module as it comes. The last view stays for as long as the module does not load.
func (m *module) analyze(ctx context.Context, unsaved map[string][]byte, last *view, show func(*view)) error {
	if settings.ModuleRoot(m.dir) != m.dir { // it has been deleted
		show(new(view))
		return nil
	}
	if err := m.readSettings(); err != nil {
		return err
	}
	snapshot, err := m.watcher.Load(ctx, unsaved)
	if errors.Is(err, load.ErrNoPackages) {
		show(new(view))
		return nil
	}
	if err != nil {
		return err
	}
	if preview, err := m.checker.Preview(ctx, snapshot); err == nil && preview != nil {
		show(last.with(m.unrecorded(preview.Findings), snapshot.Texts))
	}
	result, err := m.checker.Check(ctx, snapshot)
	if result == nil {
		return err
	}
	found := m.unrecorded(append(result.Findings, budget.Findings(result, m.settings.Budget)...))
	show(newView(result, found, snapshot.Texts))
	return err // a fault of toolvet's own leaves the other findings good
}

func (m *module) unrecorded(findings []driver.Finding) []driver.Finding {
	if m.baseline == nil {
		return findings
	}
	fresh, _ := baseline.Subtract(findings, m.baseline)
	return fresh
}

// isNoise reports whether an error is one that gopls shows, or that only says that the user has typed on.
func isNoise(err error) bool {
	_, isSourceError := errors.AsType[load.SourceError](err)
	return isSourceError || errors.Is(err, context.Canceled)
}

// A view is what is known of a module at one time. It never changes, and holds no position that needs a file set.
type view struct {
	texts    map[string][]byte // as they were analysed
	findings []driver.Finding
	index    *index
	// fixable returns the findings, with only the fixes that are safe. It parses the module, so it waits until it is asked.
	fixable func() []driver.Finding
}

func newView(result *driver.Result, findings []driver.Finding, texts map[string][]byte) *view {
	dirs := result.NamedDirs()
	return &view{texts: texts, findings: findings, index: newIndex(result, texts), fixable: sync.OnceValue(func() []driver.Finding {
		safe := slices.Clone(findings)
		fix.Withhold(safe, dirs, func(name string) []byte { return texts[name] })
		return safe
	})}
}

// with returns the view for later texts, with those findings of a preview that are new.
// Old ones on lines that have not changed stay until the whole check, since a preview cannot tell that one is gone.
func (v *view) with(previewed []driver.Finding, texts map[string][]byte) *view {
	next := &view{texts: texts, index: v.index}
	for _, f := range v.findings {
		old, current := text(v.texts[f.Position.Filename]), text(texts[f.Position.Filename])
		offset, _ := old.carry(old.offsetAt(f.Position.Line, f.Position.Column), current)
		oldStart, oldEnd := old.lineAround(old.offsetAt(f.Position.Line, 1))
		if start, end := current.lineAround(offset); bytes.Equal(old[oldStart:oldEnd], current[start:end]) {
			f.Position.Line = current.position(offset).Line + 1
			f.Trace = nil // its lines may have moved too
			next.findings = append(next.findings, f)
		}
	}
	for _, f := range previewed {
		isKnown := slices.ContainsFunc(next.findings, func(old driver.Finding) bool {
			return old.Rule == f.Rule && old.Position.Filename == f.Position.Filename && old.Position.Line == f.Position.Line
		})
		if !isKnown && !checklist.NeedsAll(f.Check()) {
			next.findings = append(next.findings, f)
		}
	}
	return next
}

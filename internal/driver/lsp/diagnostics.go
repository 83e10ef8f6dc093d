package lsp

import (
	"bytes"
	"context"
	"go/token"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/driver"
	"github.com/toolvet/toolvet/internal/support/display"
	"github.com/toolvet/toolvet/internal/support/fault"
)

// This file runs the analysis after each change, and publishes its findings.

// pause lets a burst of keys count as one change.
const pause = 30 * time.Millisecond

// settled is sent, with the count of changes, when none is left to analyse. Editors pass over a method that starts with $/ and that they do not know.
const settled = "$/toolvet/settled"

func (s *server) analyzeChanges(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.changed:
			time.Sleep(pause)
			if len(s.changed) == 0 {
				s.analyze(ctx)
			}
		}
	}
}

func (s *server) analyze(ctx context.Context) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s.mu.Lock()
	s.cancel = cancel
	s.findModules()
	open, modules := maps.Clone(s.open), slices.Clone(s.modules)
	s.mu.Unlock()

	unsaved := make(map[string][]byte)
	for name, t := range open {
		if saved, err := os.ReadFile(name); err != nil || !bytes.Equal(saved, t) {
			unsaved[name] = t
		}
	}
	for _, m := range modules {
		var err error
		show := func(v *view) { s.show(ctx, m, v) }
		if caught := fault.Catch("the analysis", func() { err = m.analyze(ctx, unsaved, m.view, show) }); caught != nil {
			err = caught
		}
		if ctx.Err() != nil {
			return
		}
		s.complain(m, err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if ctx.Err() == nil && len(s.changed) == 0 {
		s.notify(settled, map[string]int{"changes": s.changes})
	}
}

// complain tells the user of an error once. One that gopls shows too goes only to the log.
func (s *server) complain(m *module, err error) {
	switch {
	case err == nil:
		m.complaint = ""
	case err.Error() == m.complaint:
	case isNoise(err):
		m.complaint = err.Error()
		s.notify("window/logMessage", message{severityInformation, m.complaint})
	default:
		m.complaint = err.Error()
		s.notify("window/showMessage", message{severityError, "toolvet: " + m.complaint})
	}
}

// show makes a view that of its module, and publishes the files whose findings differ. A view that is out of date is dropped.
func (s *server) show(ctx context.Context, m *module, v *view) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if ctx.Err() != nil {
		return
	}
	m.view = v
	current := make(map[string][]diagnostic)
	for uri := range s.published {
		current[uri] = []diagnostic{}
	}
	for _, m := range s.modules {
		for _, f := range m.view.findings {
			if d, uri := s.diagnostic(m.view, f), s.uriOf(f.Position.Filename); !slices.ContainsFunc(current[uri], d.equals) {
				current[uri] = append(current[uri], d)
			}
		}
	}
	for uri, list := range current {
		if !slices.EqualFunc(list, s.published[uri], diagnostic.equals) {
			s.notify("textDocument/publishDiagnostics", publication{uri, list})
		}
	}
	s.published = current
}

var severities = map[rule.Level]int{rule.Error: severityError, rule.Warning: severityWarning, rule.Note: severityInformation}

func (s *server) diagnostic(v *view, f driver.Finding) diagnostic {
	d := diagnostic{Range: v.spanAt(f.Position), Severity: severities[f.Level], Code: f.Check(), Source: "toolvet", Message: f.Message}
	relate := func(p token.Position, message string) {
		d.Related = append(d.Related, relatedInformation{location{s.uriOf(p.Filename), v.spanAt(p)}, message})
	}
	if f.Call != nil {
		relate(f.Position, display.Printable("call: "+f.Call.String()))
	}
	for _, step := range f.Trace {
		relate(step.Position, step.Message)
	}
	return d
}

// spanAt returns that of the token at a position. In a dependency, or a file that a //line directive names, it is the whole line.
func (v *view) spanAt(p token.Position) span {
	t := text(v.texts[p.Filename])
	if t == nil {
		return span{position{Line: max(p.Line-1, 0)}, position{Line: p.Line}}
	}
	return t.tokenAt(t.offsetAt(p.Line, p.Column))
}

package lsp

import (
	"bytes"
	"go/scanner"
	"go/token"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/discover/marker/directive"
	"github.com/toolvet/toolvet/internal/driver"
)

// codeActions returns the quick fixes for the findings on some lines, unless the editor wants only other kinds of action.
// An editor applies without asking whatever it gets for a kind such as source.organizeImports.
func (s *server) codeActions(name string, lines span, only []string) []codeAction {
	actions := []codeAction{}
	if len(only) > 0 && !slices.Contains(only, quickFix) && !slices.Contains(only, "") {
		return actions
	}
	for _, m := range s.modules {
		v := m.view
		isAsked := func(f driver.Finding) bool {
			return f.Position.Filename == name && lines.Start.Line < f.Position.Line && f.Position.Line <= lines.End.Line+1
		}
		if v.fixable == nil || !s.isCurrent(v, name) || !slices.ContainsFunc(v.findings, isAsked) {
			continue
		}
		for _, f := range v.fixable() {
			if !isAsked(f) {
				continue
			}
			offer := func(title string, edits map[string][]textEdit, isPreferred bool) {
				isOffered := slices.ContainsFunc(actions, func(a codeAction) bool { return a.Title == title && reflect.DeepEqual(a.Edit.Changes, edits) })
				if edits != nil && !isOffered {
					actions = append(actions, codeAction{title, quickFix, isPreferred, []diagnostic{s.diagnostic(v, f)}, workspaceEdit{edits}})
				}
			}
			if f.Fix != nil {
				offer(f.Fix.Message, s.fixEdits(v, f.Fix), true)
			}
			offer("Ignore "+f.Rule.Name+" here, with a reason", s.ignoreEdits(v.texts[name], f), false)
		}
	}
	return actions
}

// isCurrent reports whether a file is as a view has it. An edit that was made for another text could spoil it.
func (s *server) isCurrent(v *view, name string) bool {
	current, isOpen := s.open[name]
	if !isOpen {
		current, _ = os.ReadFile(name) // a file that is gone differs
	}
	return v.texts[name] != nil && bytes.Equal(current, v.texts[name])
}

func (s *server) fixEdits(v *view, fix *driver.Fix) map[string][]textEdit {
	edits := make(map[string][]textEdit)
	for _, edit := range fix.Edits {
		name := edit.Start.Filename
		if !s.isCurrent(v, name) {
			return nil
		}
		t := text(v.texts[name])
		newText := strings.NewReplacer("\r\n", t.newline(), "\n", t.newline()).Replace(edit.Text)
		edits[s.uriOf(name)] = append(edits[s.uriOf(name)], textEdit{t.span(edit.Start.Offset, edit.End.Offset), newText})
	}
	return edits
}

// ignoreEdits adds a directive after the code on a finding's line, with a reason for the user to replace.
// It returns nil if the line has no code, or ends within a string.
func (s *server) ignoreEdits(t text, f driver.Finding) map[string][]textEdit {
	start, end := t.lineAround(t.offsetAt(f.Position.Line, f.Position.Column))
	ignore := directive.Prefix + "ignore " + f.Rule.Name + " " + directive.ReasonPlaceholder
	edit := textEdit{t.span(end, end), " " + ignore}
	file := token.NewFileSet().AddFile("", -1, len(t))
	var words scanner.Scanner
	words.Init(file, t, nil, scanner.ScanComments)
	for pos, kind, literal := words.Scan(); kind != token.EOF && file.Offset(pos) < end; pos, kind, literal = words.Scan() {
		switch isLineComment := kind == token.COMMENT && strings.HasPrefix(literal, "//"); {
		case file.PositionFor(pos, false).Line+strings.Count(literal, "\n") > f.Position.Line && kind != token.SEMICOLON:
			return nil
		case isLineComment && file.Offset(pos) >= start: // it would swallow the directive, which goes above
			indent := t[start : end-len(bytes.TrimLeft(t[start:end], " \t"))]
			edit = textEdit{t.span(start, start), string(indent) + ignore + t.newline()}
		}
	}
	return map[string][]textEdit{s.uriOf(f.Position.Filename): {edit}}
}

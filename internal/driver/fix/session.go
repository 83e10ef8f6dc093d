package fix

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"sync"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/toolvet/toolvet/internal/driver"
	"github.com/toolvet/toolvet/internal/driver/gate"
	"github.com/toolvet/toolvet/internal/driver/load"
	"github.com/toolvet/toolvet/internal/support/display"
)

// A Session does the work of -fix and -diff. Both take the fixes of the findings that would be shown, so a
// finding that a baseline records is left as it is.
type Session struct {
	// Dir is the directory that the names of files are shown relative to.
	Dir string
	// Check runs the checks, and gives read the text of each of the user's files as it was analysed.
	Check func(read func(name string, text []byte)) (*gate.Verdict, error)
	// Note tells the user something.
	Note func(format string, args ...any)

	texts sync.Map // of each file, as it was last analysed
}

// analyze returns a verdict whose findings have only the fixes that are safe.
func (s *Session) analyze() (*gate.Verdict, error) {
	verdict, err := s.Check(func(name string, text []byte) { s.texts.Store(name, text) })
	if err != nil {
		return nil, err
	}
	Withhold(verdict.Findings, verdict.NamedDirs(), s.analysed)
	return verdict, nil
}

func (s *Session) analysed(name string) []byte {
	stored, _ := s.texts.Load(name)
	text, _ := stored.([]byte)
	return text
}

// Apply fixes and analyses in turn, since a mended directive can bring more to light, and returns what is left.
// If it fails, as when the fixed source does not compile, it puts every file back.
func (s *Session) Apply() (*gate.Verdict, error) {
	const maxRounds = 5
	var w Writer
	skipped, applied := make(map[string]bool), 0
	verdict, err := s.analyze()
	for round := 0; err == nil && round < maxRounds; round++ {
		files := slices.DeleteFunc(Apply(verdict.Findings, s.analysed), func(file File) bool { return skipped[file.Name] })
		if len(files) == 0 {
			break
		}
		for _, file := range files {
			if err := w.Write(file); err != nil {
				skipped[file.Name] = true
				s.Note("%s is not fixed: %v", load.Relative(file.Name, s.Dir), err)
				continue
			}
			applied += file.Fixes
		}
		verdict, err = s.analyze()
	}
	if err != nil {
		failed := w.Undo()
		if failed == nil && len(w.Written()) > 0 {
			s.Note("the fixes were undone; see them with -diff, and apply them by hand")
		}
		return nil, errors.Join(err, failed)
	}
	for _, name := range w.Written() {
		s.Note("fixed %s", load.Relative(name, s.Dir))
	}
	s.explainWithheld(verdict.Findings)
	summary := "applied " + display.Count(applied, "fix")
	if more := driver.CountFixes(verdict.Hidden); more > 0 {
		summary += fmt.Sprintf("; with -notes, there are %d more", more)
	}
	s.Note("%s", summary)
	return verdict, nil
}

// Preview writes the first round of fixes as a diff, and returns the verdict on the source as it is.
func (s *Session) Preview(w io.Writer) (*gate.Verdict, error) {
	verdict, err := s.analyze()
	if err != nil {
		return nil, err
	}
	for _, file := range Apply(verdict.Findings, s.analysed) {
		name := filepath.ToSlash(load.Relative(file.Name, s.Dir))
		if _, err := w.Write(diff.Diff("a/"+name, file.Old, "b/"+name, file.New)); err != nil {
			return nil, err
		}
	}
	s.explainWithheld(verdict.Findings)
	return verdict, nil
}

func (s *Session) explainWithheld(findings []driver.Finding) {
	var last driver.Finding
	for _, one := range findings {
		if one.Withheld != "" && (one.Position != last.Position || one.Withheld != last.Withheld) {
			s.Note("%s:%d is not fixed: %s", load.Relative(one.Position.Filename, s.Dir), one.Position.Line, one.Withheld)
			last = one
		}
	}
}

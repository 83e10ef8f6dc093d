// Package report writes findings for people and for programs.
package report

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/driver"
	"github.com/toolvet/toolvet/internal/driver/load"
	"github.com/toolvet/toolvet/internal/support/display"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// Text writes one line for each finding, with file names relative to dir.
func Text(w io.Writer, findings []driver.Finding, dir string) error {
	for _, f := range findings {
		f.Position.Filename = display.Printable(load.Relative(f.Position.Filename, dir))
		if _, err := fmt.Fprintf(w, "%s: %s (%s)\n", f.Position, f.Message, f.Check()); err != nil {
			return err
		}
	}
	return nil
}

type jsonFinding struct {
	File    string        `json:"file"`
	Line    int           `json:"line"`
	Column  int           `json:"column"`
	Check   string        `json:"check"`
	Rule    string        `json:"rule"`
	Level   string        `json:"level"`
	Message string        `json:"message"`
	Call    *finding.Call `json:"call,omitempty"`
	Trace   []jsonStep    `json:"trace,omitempty"`
	Fix     *jsonFix      `json:"fix,omitempty"`
}

type jsonStep struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
}

type jsonFix struct {
	Message string     `json:"message"`
	Edits   []jsonEdit `json:"edits"`
}

type jsonEdit struct {
	File  string `json:"file,omitempty"` // if it is not the finding's
	Start int    `json:"start"`          // in bytes
	End   int    `json:"end"`
	New   string `json:"new"`
}

// JSON writes the findings as one array.
func JSON(w io.Writer, findings []driver.Finding, dir string) error {
	list := []jsonFinding{}
	for _, f := range findings {
		item := jsonFinding{
			File: filepath.ToSlash(load.Relative(f.Position.Filename, dir)), Line: f.Position.Line, Column: f.Position.Column,
			Check: f.Check(), Rule: f.Rule.Name, Level: f.Level.String(), Message: f.Message, Call: f.Call,
		}
		for _, step := range f.Trace {
			item.Trace = append(item.Trace, jsonStep{filepath.ToSlash(shownName(step.Position.Filename, dir)), step.Position.Line, step.Position.Column, step.Message})
		}
		if f.Fix != nil {
			item.Fix = &jsonFix{Message: f.Fix.Message}
			for _, edit := range f.Fix.Edits {
				written := jsonEdit{Start: edit.Start.Offset, End: edit.End.Offset, New: edit.Text}
				if edit.Start.Filename != f.Position.Filename {
					written.File = filepath.ToSlash(load.Relative(edit.Start.Filename, dir))
				}
				item.Fix.Edits = append(item.Fix.Edits, written)
			}
		}
		list = append(list, item)
	}
	return write(w, list)
}

func write(w io.Writer, value any) error {
	data, err := jsontree.Encode(value, 2)
	if err == nil {
		_, err = w.Write(data)
	}
	return err
}

// shownName returns the name of a file on a trace. It is relative to dir, unless the file is in the module cache.
func shownName(name, dir string) string {
	relative := load.Relative(name, dir)
	if strings.Contains(relative, "@v") && !filepath.IsLocal(relative) {
		return name
	}
	return relative
}

// Package fix applies suggested fixes. The code in x/tools that does so is
// internal to drivers that also do their own loading.
package fix

import (
	"bytes"
	"go/format"
	"maps"
	"slices"

	"github.com/toolvet/toolvet/internal/driver"
)

// A File is a file before and after its fixes.
type File struct {
	Name     string
	Old, New []byte
	// Fixes counts the findings whose fixes start in it, and are applied.
	Fixes int
}

// Apply returns the files that the findings' fixes change, sorted by name. It writes nothing.
// The function analysed gives the text that the findings are about, since the file may have been saved again by now.
// Identical edits count once. A fix that overlaps an earlier one is left for the next run.
func Apply(findings []driver.Finding, analysed func(name string) []byte) []File {
	edits := make(map[string][]driver.Edit)
	for _, f := range findings {
		if f.Fix == nil {
			continue
		}
		for _, edit := range f.Fix.Edits {
			edits[edit.Start.Filename] = append(edits[edit.Start.Filename], edit)
		}
	}
	var files []File
	for _, name := range slices.Sorted(maps.Keys(edits)) {
		if old := analysed(name); old != nil {
			edited, made := splice(old, edits[name])
			file := File{Name: name, Old: old, New: keepFormat(old, edited)}
			for _, f := range findings {
				if f.Fix != nil && made[f.Fix.Edits[0]] {
					file.Fixes++
				}
			}
			files = append(files, file)
		}
	}
	return files
}

// splice returns a text after some edits, and those of them that it has made.
func splice(src []byte, edits []driver.Edit) (out []byte, made map[driver.Edit]bool) {
	slices.SortStableFunc(edits, func(a, b driver.Edit) int { return a.Start.Offset - b.Start.Offset })
	made = make(map[driver.Edit]bool)
	done, lastStart := 0, -1
	for _, edit := range edits {
		if edit.Start.Offset >= done && edit.Start.Offset != lastStart && edit.End.Offset <= len(src) {
			out = append(append(out, src[done:edit.Start.Offset]...), edit.Text...)
			done, lastStart, made[edit] = edit.End.Offset, edit.Start.Offset, true
		}
	}
	return append(out, src[done:]...), made
}

// keepFormat formats a file only if it was formatted before, so that line endings and odd spacing are left alone.
func keepFormat(old, edited []byte) []byte {
	if formatted, err := format.Source(old); err != nil || !bytes.Equal(formatted, old) {
		return edited
	}
	if formatted, err := format.Source(edited); err == nil {
		return formatted
	}
	return edited
}

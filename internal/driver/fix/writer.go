package fix

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/toolvet/toolvet/internal/support/atomicfile"
)

// ErrChanged says that someone else has written to a file.
var ErrChanged = errors.New("it changed while toolvet ran")

// A Writer writes fixed files, and can take that back. It never overwrites what someone else has saved meanwhile.
type Writer struct {
	written map[string]File // each from its first text to its last
}

// Write replaces a file's old text by its new one.
func (w *Writer) Write(file File) error {
	if err := replace(file.Name, file.Old, file.New); err != nil {
		return err
	}
	if w.written == nil {
		w.written = make(map[string]File)
	}
	if earlier, ok := w.written[file.Name]; ok {
		file.Old = earlier.Old
	}
	w.written[file.Name] = file
	return nil
}

// Written returns the names of the files that have been written, sorted.
func (w *Writer) Written() []string { return slices.Sorted(maps.Keys(w.written)) }

// Undo puts back what it can. Its error names the files that keep their fixes.
func (w *Writer) Undo() (err error) {
	for _, name := range w.Written() {
		if failed := replace(name, w.written[name].New, w.written[name].Old); failed != nil {
			err = errors.Join(err, fmt.Errorf("%s keeps its fixes: %w", name, failed))
		}
	}
	return err
}

func replace(name string, old, text []byte) error {
	switch current, err := os.ReadFile(name); {
	case err != nil:
		return err
	case !bytes.Equal(current, old):
		return ErrChanged
	}
	return atomicfile.Write(name, text)
}

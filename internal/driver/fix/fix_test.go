package fix

import (
	"errors"
	"go/token"
	"os"
	"path/filepath"
	"testing"

	"github.com/toolvet/toolvet/internal/driver"
)

func edit(start, end int, text string) driver.Finding {
	at := func(offset int) token.Position { return token.Position{Filename: "a", Offset: offset} }
	return driver.Finding{Fix: &driver.Fix{Edits: []driver.Edit{{Start: at(start), End: at(end), Text: text}}}}
}

func TestApply(t *testing.T) {
	findings := []driver.Finding{edit(4, 7, "2"), edit(0, 3, "1"), edit(0, 3, "1"), edit(5, 9, "overlaps"), {}}
	files := Apply(findings, func(string) []byte { return []byte("one two\r\nthree") })
	if len(files) != 1 || string(files[0].New) != "1 2\r\nthree" {
		t.Errorf("got %v", files)
	}
}

// TestEditorSaves finds that a save wins over a fix, whether it comes before the write or before the undoing.
func TestEditorSaves(t *testing.T) {
	name := filepath.Join(t.TempDir(), "a.go")
	save := func(text string) {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var w Writer
	save("saved")
	if err := w.Write(File{Name: name, Old: []byte("analysed"), New: []byte("fixed")}); !errors.Is(err, ErrChanged) || len(w.Written()) > 0 {
		t.Errorf("a changed file: got %v, and wrote %v", err, w.Written())
	}
	if err := w.Write(File{Name: name, Old: []byte("saved"), New: []byte("fixed")}); err != nil {
		t.Fatal(err)
	}
	save("saved again")
	err := w.Undo()
	if text, _ := os.ReadFile(name); !errors.Is(err, ErrChanged) || string(text) != "saved again" {
		t.Errorf("undoing: got %v, and the text %q", err, text)
	}
}

package baseline

import (
	"go/token"
	"os"
	"path/filepath"
	"testing"

	"github.com/toolvet/toolvet/internal/driver"
)

func TestSubtract(t *testing.T) {
	dir := t.TempDir()
	at := func(line int, message string) driver.Finding {
		return driver.Finding{Check: "stdio", Position: token.Position{Filename: filepath.Join(dir, "a b.go"), Line: line}, Message: message}
	}
	name := filepath.Join(dir, "baseline")
	if err := os.WriteFile(name, Format([]driver.Finding{at(1, "prints"), at(2, "has 70 bytes at b.go:3:4"), at(3, "is gone")}, dir), 0o600); err != nil {
		t.Fatal(err)
	}
	entries, err := Read(name)
	if err != nil {
		t.Fatal(err)
	}
	fresh, unused := Subtract([]driver.Finding{at(7, "prints"), at(8, "prints"), at(9, "has 71 bytes at b.go:9:1")}, entries, dir)
	if len(fresh) != 1 || fresh[0].Position.Line != 8 || len(unused) != 1 || unused[0].Text != "a b.go: warning: is gone (stdio)" {
		t.Errorf("got %v as new, and %v as unused", fresh, unused)
	}
}

package host_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolvet/toolvet/internal/driver/drivertest"
	"github.com/toolvet/toolvet/internal/live/host"
)

func TestConstructors(t *testing.T) {
	source := `
-- a/internal/b/b.go --
package b
func NewOptions(...string) *Options { return nil }
func NewNeedy(string) *Needy { return nil }
func NewFirst() Twice { return Twice{} }
func NewSecond() Twice { return Twice{} }
`
	for _, name := range []string{"Options", "Needy", "Twice"} {
		source += fmt.Sprintf("type %s struct{}\n//toolvet:tool name=%[1]s\nfunc (%[1]s) Do() {}\n", name)
	}
	p, err := host.New(drivertest.Run(t, source).Packages, host.Job{})
	if err != nil || fmt.Sprint(p.Names) != "[Options]" || !strings.HasSuffix(filepath.ToSlash(p.Dir), "/a/toolvet-host") {
		t.Fatalf("got %v in %s, and %v", p.Names, p.Dir, err)
	}
	if len(p.Skipped) != 2 || !strings.Contains(p.Skipped[0], "Needy, has no constructor") || !strings.Contains(p.Skipped[1], "Twice, has several") {
		t.Errorf("got %q", p.Skipped)
	}
}

package typeref

import (
	"go/types"
	"testing"

	"github.com/toolvet/toolvet/internal/gosrc/srctest"
)

// TestResolve finds that an importer gets back exactly the types that it could have written itself.
func TestResolve(t *testing.T) {
	pkg := srctest.Pass(t, `package p
type Pair[K comparable, V any] struct{}
type hidden struct{}
var (
	Nested map[string][]*Pair[int, any]
	Hidden []hidden
)`).Pkg
	importer := types.NewPackage("example.com/q", "q")
	importer.SetImports([]*types.Package{pkg})
	nested, hidden := pkg.Scope().Lookup("Nested").Type(), pkg.Scope().Lookup("Hidden").Type()
	if got := Of(nested, pkg).Resolve(importer, nil); got == nil || !types.Identical(got, nested) {
		t.Errorf("got %v, want %v", got, nested)
	}
	if got := Of(hidden, pkg).Resolve(importer, nil); got != nil {
		t.Errorf("an importer sees %v", got)
	}
	if got := Of(hidden, pkg).Resolve(pkg, nil); got != hidden {
		t.Errorf("its own package sees %v", got)
	}
}

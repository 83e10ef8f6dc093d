package typeinfo

import (
	"go/types"
	"testing"

	"github.com/toolvet/toolvet/internal/gosrc/srctest"
)

// TestFieldNotes finds that notes reach a field through an alias, an instantiation and an anonymous struct.
func TestFieldNotes(t *testing.T) {
	scope := srctest.Pass(t, `package p
type Page[T any] struct {
	hidden int
	Items  []struct{ Value T }
}
type Alias = Page[string]`).Pkg.Scope()
	index := &Index{
		OwnField: func(*types.Var) (Field, bool) { return Field{}, false },
		Describe: func(obj *types.TypeName) *Type {
			if obj.Name() != "Page" {
				return nil
			}
			return &Type{Notes: Notes{Doc: "a page"}, Fields: []Notes{{Doc: "the items"}, {Doc: "one value"}}}
		},
	}
	alias := scope.Lookup("Alias").Type()
	if got := index.Of(alias).Doc; got != "a page" {
		t.Errorf("the alias has the comment %q", got)
	}
	items := alias.Underlying().(*types.Struct).Field(1)
	value := items.Type().(*types.Slice).Elem().(*types.Struct).Field(0)
	if got := index.Field(items).Doc + ", " + index.Field(value).Doc; got != "the items, one value" {
		t.Errorf("the fields have the comments %q", got)
	}
}

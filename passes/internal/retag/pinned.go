package retag

import (
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"
)

// pinnedFields returns the fields whose tags the compiler may depend on. Tags are
// part of a struct type's identity, so an unnamed one must match its other spellings.
func pinnedFields(pass *analysis.Pass) map[*ast.Field]bool {
	type spellings struct {
		all     []*ast.StructType
		unnamed bool
	}
	var byType typeutil.Map
	defined := make(map[ast.Expr]bool)
	for _, file := range pass.Files {
		for n := range ast.Preorder(file) {
			switch n := n.(type) {
			case *ast.TypeSpec:
				defined[n.Type] = !n.Assign.IsValid()
			case *ast.StructType:
				if t, ok := pass.TypesInfo.TypeOf(n).(*types.Struct); ok {
					s, _ := byType.At(t).(spellings)
					byType.Set(t, spellings{append(s.all, n), s.unnamed || !defined[n]})
				}
			}
		}
	}
	pinned := make(map[*ast.Field]bool)
	byType.Iterate(func(_ types.Type, value any) {
		if s := value.(spellings); s.unnamed && len(s.all) > 1 {
			for _, st := range s.all {
				for _, field := range st.Fields.List {
					pinned[field] = true
				}
			}
		}
	})
	return pinned
}

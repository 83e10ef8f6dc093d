package source

import (
	"fmt"
	"go/ast"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/support/effect"
)

// toolvet's own loader keeps only a part of most dependencies. A pass could not tell from that part what
// it can tell under go vet, which gives it the whole source. So the loader works that out from the go
// command's list of packages, and leaves it in the place of the package's doc comment.

// A Dependency is what every driver knows of a package that is not the user's.
type Dependency struct {
	Reading effect.Reading
	// MayAct says that it imports, directly or not, a package with which to act on the world.
	MayAct bool
}

const cutComment = "// The loader has cut this package: %d %t"

// MarkCut notes, in the files that are left of a dependency, what is known of the whole.
func MarkCut(files []*ast.File, d Dependency) {
	for _, file := range files {
		file.Doc = &ast.CommentGroup{List: []*ast.Comment{{Slash: file.Package, Text: fmt.Sprintf(cutComment, d.Reading, d.MayAct)}}}
	}
}

// Cut returns what [MarkCut] has noted of the package under analysis, and whether the package was cut.
func Cut(pass *analysis.Pass) (d Dependency, isCut bool) {
	if len(pass.Files) == 0 {
		return Dependency{MayAct: true}, true
	}
	if doc := pass.Files[0].Doc; doc != nil {
		_, err := fmt.Sscanf(doc.List[0].Text, cutComment, &d.Reading, &d.MayAct)
		return d, err == nil
	}
	return d, false
}

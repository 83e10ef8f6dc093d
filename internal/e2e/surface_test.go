package e2e

import (
	"go/types"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/toolvet/toolvet/internal/discover/framework"
)

// knownGaps are neither modelled nor harmless, so a program that uses one has a gap.
var knownGaps = []string{
	"mcp_golang.Server.RegisterPrompt",
	"mcp_golang.Server.RegisterResource",
	"adk.ExitTool.Info",
	"server.SessionWithResources.SetSessionResources",
	"server.SessionWithResourceTemplates.SetSessionResourceTemplates",
	"server.MCPServer.GetHooks",
	"server.SessionWithTools.SetSessionTools",
}

// TestSurface fails on each exported name of a pinned release that bears on tools, and that is neither modelled nor listed as harmless.
func TestSurface(t *testing.T) {
	t.Parallel()
	for _, r := range releases {
		t.Run(r.String(), func(t *testing.T) {
			p := r.process(t)
			config := &packages.Config{Mode: packages.NeedName | packages.NeedImports | packages.NeedDeps, Dir: p.dir, Env: append(os.Environ(), p.env...)}
			roots, err := packages.Load(config, ".")
			if err != nil {
				t.Fatal(err)
			}
			var paths []string
			for pkg := range packages.Postorder(roots) {
				if framework.IsAPI(pkg.PkgPath) {
					paths = append(paths, pkg.PkgPath)
				}
			}
			config.Mode = packages.NeedName | packages.NeedTypes
			apis, err := packages.Load(config, paths...)
			if err != nil || len(paths) == 0 || packages.PrintErrors(apis) > 0 {
				t.Fatalf("loading %v: %v", paths, err)
			}
			for _, api := range apis {
				if names := undescribedIn(api.Types); names != nil {
					t.Errorf("model these names of %s, or add them to known.txt: %s", api.PkgPath, strings.Join(names, " "))
				}
			}
		})
	}
}

func undescribedIn(pkg *types.Package) (names []string) {
	try := func(obj types.Object, of *types.TypeName) {
		if framework.IsUndescribed(obj, of) && !slices.Contains(knownGaps, framework.SurfaceName(obj, of)) {
			names = append(names, framework.SurfaceName(obj, of))
		}
	}
	for _, name := range pkg.Scope().Names() {
		obj := pkg.Scope().Lookup(name)
		named, isNamed := obj.Type().(*types.Named)
		if _, isType := obj.(*types.TypeName); !isType || !isNamed || !obj.Exported() {
			try(obj, nil)
			continue
		}
		for method := range named.Methods() {
			try(method, nil)
		}
		switch underlying := named.Underlying().(type) {
		case *types.Struct:
			for field := range underlying.Fields() {
				try(field, named.Obj())
			}
		case *types.Interface:
			for method := range underlying.ExplicitMethods() {
				try(method, nil)
			}
		}
	}
	return names
}

package schemas

import (
	"bytes"
	"encoding/json"
	"go/types"
	"regexp"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/discover/marker"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// docLink matches a link such as [Name], [*Type.Method] or [pkg.Name], with the characters around it.
// As in Go's doc comments, it must stand apart from any word.
var docLink = regexp.MustCompile(`\B\[\*?([\pL_][\pL\pN_]*(?:\.[\pL_][\pL\pN_]*){0,2})\]\B`)

// nameTools puts the names that a model knows in place of Go's, in the descriptions of a package's marked functions.
func nameTools(pass *analysis.Pass, entries []*entry.Entry, options marker.Options) {
	own := make(map[string]string)
	for _, e := range entries {
		if !e.InTest {
			own[e.Source.Function] = e.Name
		}
	}
	for _, e := range entries {
		rename := func(text string) string {
			return docLink.ReplaceAllStringFunc(text, func(link string) string {
				target := strings.Trim(link, "[*]")
				receiver, _, _ := strings.Cut(e.Source.Function, ".")
				for _, name := range []string{own[target], own[receiver+"."+target], importedName(pass, target)} {
					if name != "" {
						return name
					}
				}
				return link
			})
		}
		if strings.Contains(e.Description, "[") {
			e.Description = rename(e.Description)
		}
		if rest, leads := strings.CutPrefix(e.Description, e.Func.Name()+" "); leads && options.ToolNames {
			e.Description = e.Name + " " + rest
		}
		e.InputSchema, e.OutputSchema = renameIn(e.InputSchema, rename), renameIn(e.OutputSchema, rename)
	}
}

func renameIn(schema json.RawMessage, rename func(string) string) json.RawMessage {
	// A bracket before a quote or a brace starts an array.
	mayHaveLink := bytes.Count(schema, []byte("[")) > bytes.Count(schema, []byte(`["`))+bytes.Count(schema, []byte("[{"))
	if !mayHaveLink {
		return schema
	}
	tree := jsontree.FromRaw(schema)
	tree.Walk(func(_ string, at jsontree.Child) {
		at.Schema.SetText("description", rename(at.Schema.Get("description").Str()))
	})
	return tree.Raw()
}

// importedName returns the name of the marked function that a link such as pkg.Name or pkg.Type.Method leads to, or "".
func importedName(pass *analysis.Pass, target string) string {
	parts := strings.Split(target, ".")
	for _, pkg := range pass.Pkg.Imports() {
		if len(parts) == 1 || pkg.Name() != parts[0] {
			continue
		}
		obj := pkg.Scope().Lookup(parts[1])
		if obj != nil && len(parts) == 3 {
			obj, _, _ = types.LookupFieldOrMethod(obj.Type(), true, pkg, parts[2])
		}
		if fact := new(schemaFact); obj != nil && obj.Exported() && pass.ImportObjectFact(obj, fact) {
			return fact.Name
		}
	}
	return ""
}

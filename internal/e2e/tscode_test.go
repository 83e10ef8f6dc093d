//go:build integration

package e2e

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolvet/toolvet/internal/schema/schematest"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// TestTypeScriptCode has the real compiler take each valid value of random schemas as its type, and refuse each of the wrong shape.
func TestTypeScriptCode(t *testing.T) {
	t.Parallel()
	r, p := rand.New(rand.NewPCG(*typeSeed, 6)), process{dir: copyDir(t, "testdata/typescript")}
	p.run(t, "npm", "ci", "--no-audit", "--no-fund")
	doc := randomDocument(r, 90)
	var uses strings.Builder
	for _, e := range doc.AllTools() {
		validator := schematest.Compile(t, e.InputSchema, "")
		for _, v := range validInstances(t, r, e.InputSchema) {
			fmt.Fprintf(&uses, "{ const v: Tools[%q][\"input\"] = %s; }\n", e.Name, v)
			if wrong := misshapen(r, v); validator.Validate(wrong.Raw()) != nil {
				fmt.Fprintf(&uses, "// @ts-expect-error\n{ const v: Tools[%q][\"input\"] = %s; }\n", e.Name, wrong)
			}
		}
	}
	if n := strings.Count(uses.String(), "@ts-expect-error"); n < 300 {
		t.Errorf("only %d values are of the wrong shape", n)
	}
	write(t, filepath.Join(p.dir, "tools.ts"), asCode(t, doc, "typescript"))
	write(t, filepath.Join(p.dir, "example.ts"), run(t, ".", toolvet, "export", "-format", "typescript", "./examples/assistant", "./registry/internal/sample"))
	write(t, filepath.Join(p.dir, "uses.ts"), "import type { Tools } from \"./tools\";\n"+uses.String())
	if out, _, status := p.try(t, "node", "node_modules/typescript/bin/tsc", "--strict", "--noEmit", "uses.ts", "example.ts"); status != 0 {
		t.Errorf("%.3000s", out)
	}
}

// misshapen returns a copy of an object in which one property is missing, is added, or is of another type.
func misshapen(r *rand.Rand, v *jsontree.Value) *jsontree.Value {
	v = v.Clone()
	if len(v.Members) == 0 || r.IntN(4) == 0 {
		return v.Set("unheard_of", jsontree.Bool(true))
	}
	switch m := v.Members[r.IntN(len(v.Members))]; r.IntN(3) {
	case 0:
		v.Delete(m.Key)
	case 1:
		v.Set(m.Key, jsontree.Array(jsontree.Array(jsontree.Bool(true))))
	default:
		v.Set(m.Key, jsontree.Bool(false))
	}
	return v
}

package export_test

import (
	"fmt"
	"testing"

	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/driver/drivertest"
)

// TestInherit finds that a package hands on what it does not itself use, so that a name resolves through it.
func TestInherit(t *testing.T) {
	result := drivertest.Run(t, `
-- a/a.go --
package a
//toolvet:tool name=deep
func hidden() {}
-- b/b.go --
package b
import _ "example.com/m/a"
-- c/c.go --
package c
import _ "example.com/m/b"
//toolvet:graph name=flow
//toolvet:edge __start__ deep
//toolvet:edge deep deeep
func Flow() {}
`)
	last := result.Packages[len(result.Packages)-1].Declared
	doc, _, err := fragment.Merge(append(last.Inherited, last.Own))
	if got := fmt.Sprint(doc.Graphs["flow"].Nodes); got != "[{__start__ start} {deep tool} {__end__ end}]" {
		t.Errorf("the nodes are %s", got)
	}
	const want = `example.com/m/c/c.go:5:1: graph "flow" has an edge with the unknown node "deeep"; did you mean "deep"? (graph)`
	if fmt.Sprint(err) != want {
		t.Errorf("got %v", err)
	}
}

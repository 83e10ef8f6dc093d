package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolvet/toolvet/analyzer"
	"github.com/toolvet/toolvet/internal/schema/schematest"
	"github.com/toolvet/toolvet/manifest"
)

func TestDocuments(t *testing.T) {
	t.Parallel()
	for name, pattern := range map[string]string{"markers": "markers/main", "types": "types"} {
		t.Run(name, func(t *testing.T) {
			dir := suiteDir(t)
			doc, err := analyzer.Load(t.Context(), analyzer.Config{Dir: dir}, "./documents/"+pattern)
			if err != nil {
				t.Fatal(err)
			}
			schematest.CheckDocument(t, doc)
			data, err := doc.Marshal(2)
			if err != nil {
				t.Fatal(err)
			}
			golden(t, filepath.Join(dir, "documents", name+".json"), string(data))
		})
	}
}

// TestUnresolved compares what is known of each tool that cannot be wholly followed with one line of a table.
func TestUnresolved(t *testing.T) {
	t.Parallel()
	doc, err := analyzer.Load(t.Context(), analyzer.Config{Dir: suiteDir(t)}, "./documents/unresolved")
	if err != nil {
		t.Fatal(err)
	}
	var table strings.Builder
	for _, first := range doc.AllTools() {
		for _, e := range append([]*manifest.Entry{first}, first.Variants...) {
			fmt.Fprintf(&table, "%s: %q, unresolved %v, defaulted %v\n", e.Name, e.Description, e.Unresolved, e.Defaulted)
		}
	}
	for _, u := range doc.Unresolved {
		fmt.Fprintf(&table, "in %s: %s\n", u.Source.Function, u.Reason)
	}
	golden(t, "testdata/suite/documents/unresolved.txt", table.String())
}

package description

import (
	"fmt"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/schema"
	"github.com/toolvet/toolvet/internal/schema/prose"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// misstatedDefaults finds the properties whose description states one default while their schema has another.
// The handler check compares a default with what the handler does.
func misstatedDefaults(e *entry.Entry) (findings []finding.Finding) {
	jsontree.FromRaw(e.InputSchema).Walk(func(path string, at jsontree.Child) {
		declared := at.Schema.Get("default")
		if at.Keyword != "properties" || declared == nil {
			return
		}
		if stated := prose.Default(at.Schema); stated != nil && !jsontree.Equal(stated, declared) && stated.Text != declared.Str() {
			fault := fmt.Sprintf("has the default %s in its description and %s in its schema, so the model is told both; make them agree", stated, declared)
			findings = append(findings, finding.AboutPath(rule.DescriptionDefault, e, schema.Input, path, fault))
		}
	})
	return findings
}

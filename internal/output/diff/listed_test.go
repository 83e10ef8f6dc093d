package diff_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/toolvet/toolvet/internal/output/diff"
	"github.com/toolvet/toolvet/manifest"
)

func TestTemplatePastTheBound(t *testing.T) {
	document := func(template string) *manifest.Document {
		return &manifest.Document{ResourceTemplates: map[string]*manifest.Entry{template: {URITemplate: template}}}
	}
	changes := diff.Compare(document("files://{dir}/"+strings.Repeat("x", 6000)), document("files://{+path}"))
	if !slices.ContainsFunc(changes, func(c diff.Change) bool {
		return c.Impact == diff.Unclassified && strings.Contains(c.Message, "bound of")
	}) {
		t.Errorf("no change names the bound: %.200v", changes)
	}
}

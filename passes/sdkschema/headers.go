package sdkschema

import (
	"bytes"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/jsontree"
	"github.com/toolvet/toolvet/internal/schema/lint"
)

// checkHeaders finds the uses of x-mcp-header that MCP forbids.
func checkHeaders(e *entry.Entry) []finding.Finding {
	if !e.MCP && !e.Marked() || e.Foreign || !bytes.Contains(e.InputSchema, []byte(lint.HeaderKeyword)) {
		return nil
	}
	var findings []finding.Finding
	for _, fault := range lint.Headers(jsontree.FromRaw(e.InputSchema)) {
		// The registry serves a pointer as the type that it points to.
		if e.Marked() && fault.Code == lint.HeaderOnNullable {
			continue
		}
		text := map[lint.HeaderCode]string{
			lint.HeaderMisplaced:  "is not reached through properties alone; move it to a plain property",
			lint.HeaderNotToken:   "is not the name of an HTTP header; use letters, digits and hyphens",
			lint.HeaderRepeated:   "names the same header as another; rename one",
			lint.HeaderOnOther:    "is not on a string, an integer or a boolean; remove it",
			lint.HeaderOnNullable: "is on a type that allows null; use a plain type",
		}[fault.Code]
		f := finding.AboutProperty(e, fault.Path, "has an x-mcp-header that current MCP SDKs panic on, since it "+text)
		findings = append(findings, f.As(finding.Error))
	}
	return findings
}

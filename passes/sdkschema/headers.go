package sdkschema

import (
	"bytes"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/schema/lint"
	"github.com/toolvet/toolvet/internal/support/jsontree"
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
		f := finding.AboutProperty(rule.SDKHeader, e, fault.Path, "has an x-mcp-header that current MCP SDKs panic on, since it "+fault.Code.Reason())
		findings = append(findings, f)
	}
	return findings
}

package protocol

import (
	_ "embed"
	"slices"

	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/passes/calls"
	"github.com/toolvet/toolvet/passes/export"
	"github.com/toolvet/toolvet/passes/internal/check"
)

//go:embed doc.go
var doc string

// Analyzer is the protocol check.
var Analyzer = check.OnCalls[tag]("protocol", doc, export.Analyzer, revisit, find)

// revisit holds for any handler. Only a command can tell that its errors leave as they are, and that a fix is safe.
func revisit(*check.Calls, *calls.Handler) bool { return true }

func find(c *check.Calls) []finding.Finding {
	return slices.Concat(
		c.Apply(noResult, doubleBase64, wrongRole, noContents, progress),
		jsonRPCErrors(c),
		slices.Concat(check.Map(c, c.All, clientRequests)...),
	)
}

// tag sets this check's facts apart from those of the others.
type tag struct{}

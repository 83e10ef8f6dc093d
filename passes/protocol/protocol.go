package protocol

import (
	_ "embed"
	"slices"

	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/passes/export"
	"github.com/toolvet/toolvet/passes/internal/check"
)

//go:embed doc.go
var doc string

// Analyzer is the protocol check.
var Analyzer = check.OnCalls[tag]("protocol", doc, export.Analyzer, find)

func find(c *check.Calls) []finding.Finding {
	return slices.Concat(
		c.Apply(noResult, doubleBase64, wrongRole, noContents, progress),
		jsonRPCErrors(c),
		slices.Concat(check.Map(c, c.All, clientRequests)...),
	)
}

// tag sets this check's facts apart from those of the others.
type tag struct{}

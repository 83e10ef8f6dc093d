package format

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/gosrc/doctext"
	"github.com/toolvet/toolvet/manifest"
)

// This file has the table of all tools, and puts it into a page of the user's.

// index writes one row for each tool, grouped by package.
func (p *page) index(doc *manifest.Document) {
	tools := doc.AllTools()
	slices.SortStableFunc(tools, func(a, b *manifest.Entry) int { return cmp.Compare(a.Source.Package, b.Source.Package) })
	p.line("| Tool | Description | Traits |\n|---|---|---|")
	for i, e := range tools {
		if i == 0 || e.Source.Package != tools[i-1].Source.Package {
			p.line("| **%s** | | |", text(e.Source.Package))
		}
		p.line("| %s | %s | %s |", text(e.Name), text(doctext.FirstSentence(e.Description)), strings.Join(traits(e), ", "))
	}
}

const beginMarker, endMarker = "<!-- toolvet:begin -->", "<!-- toolvet:end -->"

// Splice returns a page with a table in place of what stands between its markers. The table gets the page's line endings.
func Splice(page, table []byte) ([]byte, error) {
	for _, marker := range []string{beginMarker, endMarker} {
		switch n := bytes.Count(page, []byte(marker)); {
		case n == 0:
			return nil, fmt.Errorf("it lacks %s; put the lines %s and %s where the table belongs, in UTF-8", marker, beginMarker, endMarker)
		case n > 1:
			return nil, fmt.Errorf("it has %s %d times; keep one", marker, n)
		}
	}
	start, end := bytes.Index(page, []byte(beginMarker))+len(beginMarker), bytes.Index(page, []byte(endMarker))
	if end < start {
		return nil, fmt.Errorf("it has %s before %s; change their places", endMarker, beginMarker)
	}
	// Without a blank line, a renderer would take the end marker for a row.
	table = slices.Concat([]byte("\n\n"), table, []byte("\n"))
	if bytes.HasPrefix(bytes.TrimLeft(page[start:], " \t"), []byte("\r\n")) {
		table = bytes.ReplaceAll(table, []byte("\n"), []byte("\r\n"))
	}
	return slices.Concat(page[:start], table, page[end:]), nil
}

package report

import (
	"bytes"
	"go/token"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/driver"
	"github.com/toolvet/toolvet/internal/driver/load"
)

// The part of SARIF 2.1.0 that toolvet writes.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		ColumnKind string        `json:"columnKind"`
		Results    []sarifResult `json:"results"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID               string    `json:"id"`
		ShortDescription sarifText `json:"shortDescription"`
		Help             sarifText `json:"help"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifResult struct {
		RuleID    string          `json:"ruleId"`
		RuleIndex int             `json:"ruleIndex"`
		Level     string          `json:"level"`
		Message   sarifText       `json:"message"`
		Locations []sarifLocation `json:"locations"`
	}
	sarifLocation struct {
		PhysicalLocation struct {
			ArtifactLocation struct {
				URI       string `json:"uri"`
				URIBaseID string `json:"uriBaseId"`
			} `json:"artifactLocation"`
			Region struct {
				StartLine   int `json:"startLine"`
				StartColumn int `json:"startColumn"`
			} `json:"region"`
		} `json:"physicalLocation"`
	}
)

// In the text of a SARIF message, braces mark placeholders and "[text](target)" is a link.
var sarifEscaper = strings.NewReplacer("{", "{{", "}", "}}", "[", `\[`, "]", `\]`)

func escape(text string) sarifText {
	if strings.Contains(text, "](") {
		return sarifText{sarifEscaper.Replace(strings.ReplaceAll(text, `\`, `\\`))}
	}
	return sarifText{strings.NewReplacer("{", "{{", "}", "}}").Replace(text)}
}

// SARIF writes the findings as a SARIF log, with paths relative to dir.
func SARIF(w io.Writer, findings []driver.Finding, dir string, checks []*analysis.Analyzer, version string) error {
	run := sarifRun{ColumnKind: "utf16CodeUnits", Results: []sarifResult{}}
	run.Tool.Driver = sarifDriver{Name: "toolvet", Version: version, Rules: []sarifRule{}}
	for _, check := range checks {
		summary, _, _ := strings.Cut(check.Doc, "\n")
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRule{check.Name, escape(summary), escape(check.Doc)})
	}
	for _, f := range findings {
		var location sarifLocation
		place := &location.PhysicalLocation
		place.ArtifactLocation.URI = (&url.URL{Path: filepath.ToSlash(load.Relative(f.Position.Filename, dir))}).String()
		place.ArtifactLocation.URIBaseID = "%SRCROOT%"
		place.Region.StartLine, place.Region.StartColumn = f.Position.Line, utf16Column(f.Position)
		index := slices.IndexFunc(checks, func(a *analysis.Analyzer) bool { return a.Name == f.Check })
		run.Results = append(run.Results, sarifResult{f.Check, index, f.Level.String(), escape(f.Message), []sarifLocation{location}})
	}
	return write(w, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

// utf16Column converts a column from Go's bytes to SARIF's code units.
func utf16Column(p token.Position) int {
	data, _ := os.ReadFile(p.Filename) // without the file, bytes will have to do
	lines := bytes.SplitN(data, []byte("\n"), p.Line+1)
	if p.Line < 1 || len(lines) < p.Line || p.Column < 1 || len(lines[p.Line-1]) < p.Column-1 {
		return max(p.Column, 1)
	}
	return len(utf16.Encode(bytes.Runes(lines[p.Line-1][:p.Column-1]))) + 1
}

package report

import (
	"crypto/sha256"
	"fmt"
	"go/token"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/driver"
	"github.com/toolvet/toolvet/internal/driver/baseline"
	"github.com/toolvet/toolvet/internal/driver/load"
	"github.com/toolvet/toolvet/internal/support/display"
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
		Name             string    `json:"name"`
		ShortDescription sarifText `json:"shortDescription"`
		FullDescription  sarifText `json:"fullDescription"`
		Help             sarifText `json:"help"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifResult struct {
		RuleID              string            `json:"ruleId"`
		RuleIndex           int               `json:"ruleIndex"`
		Level               string            `json:"level"`
		Message             sarifText         `json:"message"`
		Locations           []sarifLocation   `json:"locations"`
		PartialFingerprints map[string]string `json:"partialFingerprints"`
		CodeFlows           []sarifCodeFlow   `json:"codeFlows,omitempty"`
		Properties          sarifProperties   `json:"properties"`
		Fixes               []sarifFix        `json:"fixes,omitempty"`
	}
	sarifProperties struct {
		Rule string        `json:"rule"`
		Call *finding.Call `json:"call,omitempty"`
	}
	sarifCodeFlow struct {
		Message     *sarifText        `json:"message,omitempty"`
		ThreadFlows []sarifThreadFlow `json:"threadFlows"`
	}
	sarifThreadFlow struct {
		Locations []sarifFlowLocation `json:"locations"`
	}
	sarifFlowLocation struct {
		Location sarifLocation `json:"location"`
	}
	sarifLocation struct {
		Message          *sarifText `json:"message,omitempty"`
		PhysicalLocation struct {
			ArtifactLocation sarifArtifact `json:"artifactLocation"`
			Region           sarifRegion   `json:"region"`
		} `json:"physicalLocation"`
	}
	sarifArtifact struct {
		URI       string `json:"uri"`
		URIBaseID string `json:"uriBaseId"`
	}
	sarifRegion struct {
		StartLine   int `json:"startLine"`
		StartColumn int `json:"startColumn"`
		EndLine     int `json:"endLine"`
		EndColumn   int `json:"endColumn"`
	}
	sarifFix struct {
		Description     sarifText     `json:"description"`
		ArtifactChanges []sarifChange `json:"artifactChanges"`
	}
	sarifChange struct {
		ArtifactLocation sarifArtifact      `json:"artifactLocation"`
		Replacements     []sarifReplacement `json:"replacements"`
	}
	sarifReplacement struct {
		DeletedRegion   sarifRegion `json:"deletedRegion"`
		InsertedContent sarifText   `json:"insertedContent"`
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
	// A finding about a budget belongs to a check that may be switched off.
	for _, check := range driver.All() {
		named := func(a *analysis.Analyzer) bool { return a.Name == check.Name }
		if slices.ContainsFunc(checks, named) || slices.ContainsFunc(findings, func(f driver.Finding) bool { return f.Check() == check.Name }) {
			run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, ruleOf(check))
		}
	}
	files, occurrences := make(sources), make(map[string]int)
	for _, f := range findings {
		location := locationOf(f.Position, files, dir)
		key := baseline.Key(f)
		occurrences[key]++
		hash := sha256.Sum256([]byte(key))
		run.Results = append(run.Results, sarifResult{
			RuleID: f.Check(), RuleIndex: slices.IndexFunc(run.Tool.Driver.Rules, func(r sarifRule) bool { return r.ID == f.Check() }),
			Level: f.Level.String(), Message: escape(f.Message), Locations: []sarifLocation{location}, Fixes: fixesOf(f, files, dir),
			CodeFlows: codeFlowsOf(f, files, dir), Properties: sarifProperties{f.Rule.Name, f.Call},
			PartialFingerprints: map[string]string{"toolvetFinding/v1": fmt.Sprintf("%x:%d", hash[:8], occurrences[key])},
		})
	}
	return write(w, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

// ruleOf takes a check's first paragraph for its full description, of which GitHub allows 1,024 characters.
func ruleOf(check *analysis.Analyzer) sarifRule {
	paragraphs := strings.SplitN(check.Doc, "\n\n", 3)
	full := strings.Join(strings.Fields(paragraphs[1]), " ")
	return sarifRule{ID: check.Name, Name: check.Name, ShortDescription: escape(paragraphs[0]), FullDescription: escape(full), Help: escape(check.Doc)}
}

func locationOf(p token.Position, files sources, dir string) (location sarifLocation) {
	location.PhysicalLocation.ArtifactLocation = artifact(p, dir)
	location.PhysicalLocation.Region = files.region(p, files.tokenEnd(p))
	return location
}

// codeFlowsOf returns the trace of a finding, with its call as the flow's message.
func codeFlowsOf(f driver.Finding, files sources, dir string) []sarifCodeFlow {
	if f.Trace == nil {
		return nil
	}
	var thread sarifThreadFlow
	for _, step := range f.Trace {
		location := locationOf(step.Position, files, dir)
		location.Message = new(escape(step.Message))
		thread.Locations = append(thread.Locations, sarifFlowLocation{location})
	}
	flow := sarifCodeFlow{ThreadFlows: []sarifThreadFlow{thread}}
	if f.Call != nil {
		flow.Message = new(escape(display.Printable("call: " + f.Call.String())))
	}
	return []sarifCodeFlow{flow}
}

func artifact(p token.Position, dir string) sarifArtifact {
	return sarifArtifact{(&url.URL{Path: filepath.ToSlash(load.Relative(p.Filename, dir))}).String(), "%SRCROOT%"}
}

func fixesOf(f driver.Finding, files sources, dir string) []sarifFix {
	if f.Fix == nil {
		return nil
	}
	var changes []sarifChange
	for _, edit := range f.Fix.Edits {
		location := artifact(edit.Start, dir)
		i := slices.IndexFunc(changes, func(c sarifChange) bool { return c.ArtifactLocation == location })
		if i < 0 {
			i, changes = len(changes), append(changes, sarifChange{ArtifactLocation: location})
		}
		changes[i].Replacements = append(changes[i].Replacements, sarifReplacement{files.region(edit.Start, edit.End), sarifText{edit.Text}})
	}
	return []sarifFix{{escape(f.Fix.Message), changes}}
}

package format

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/toolvet/toolvet/manifest"
)

// TestTextStaysText gives every format a description that would be markup in each of them.
func TestTextStaysText(t *testing.T) {
	const hostile = "<script>[a](b) | \"q\"] --> x\n# heading \x1b[2J"
	doc := &manifest.Document{
		Tools:             map[string]*manifest.Entry{"tool": {Name: "tool", Description: hostile}},
		Graphs:            map[string]*manifest.Entry{hostile: {Name: hostile}},
		Prompts:           map[string]*manifest.Entry{hostile: {Name: hostile, Arguments: []manifest.Argument{{Name: hostile, Description: hostile}}}},
		Resources:         map[string]*manifest.Entry{hostile: {Name: hostile, URI: hostile, MIMEType: hostile}},
		ResourceTemplates: map[string]*manifest.Entry{hostile: {Name: hostile, URITemplate: hostile}},
		Servers:           map[string]*manifest.Entry{hostile: {Name: hostile, Instructions: hostile}},
	}
	for _, name := range Names() {
		if name == "go" || name == "typescript" { // their compilers judge them, in internal/e2e
			continue
		}
		opts := Options{Format: name}
		if name == "a2a" {
			opts.Card = Card{URL: "https://example.com", Version: "1"}
		}
		out, err := Write(doc, opts)
		if err != nil || out.Refusals != nil {
			t.Fatalf("%s: %v %v", name, err, out)
		}
		text := string(out.Data)
		if name != "markdown" && name != "mermaid" {
			if !json.Valid(out.Data) || !strings.Contains(text, `<script>[a](b) | \"q\"]`) {
				t.Errorf("%s does not hold the text as JSON:\n%s", name, text)
			}
			continue
		}
		for _, markup := range []string{"<script", "[a](b)", "\n# heading", "\x1b", `"] -->`} {
			if strings.Contains(text, markup) {
				t.Errorf("%s has the markup %q:\n%s", name, markup, text)
			}
		}
	}
}

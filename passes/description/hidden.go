package description

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/schema"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// This file finds characters that the model reads and a reviewer does not see.

// hidden matches control characters, zero-width spaces, direction marks and tag
// characters. Joiners and variation selectors are part of emoji and of some scripts.
var (
	hidden = regexp.MustCompile(`[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x{9f}\x{ad}\x{61c}\x{200b}\x{200e}\x{200f}\x{202a}-\x{202e}\x{2060}-\x{2064}\x{2066}-\x{2069}\x{3164}\x{feff}\x{e0000}-\x{e007f}]`)
	// The flags of England, Scotland and Wales are spelled with tag characters.
	flags = regexp.MustCompile(`\x{1f3f4}[\x{e0061}-\x{e007a}]{5}\x{e007f}`)
)

// hiddenFault words the first invisible character in a text, which is the named part of something, or returns "".
func hiddenFault(text, part string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' && r != '\n' || r > '~' }) {
		return ""
	}
	for _, r := range hidden.FindString(flags.ReplaceAllString(text, "")) {
		return fmt.Sprintf("has the invisible character %U in its %s, so a reviewer and the model see different text; remove it", r, part)
	}
	return ""
}

// hiddenInValues finds invisible characters in the values that a tool's schemas offer.
func hiddenInValues(e *entry.Entry) (findings []finding.Finding) {
	for direction, raw := range []json.RawMessage{schema.Input: e.InputSchema, schema.Output: e.OutputSchema} {
		if isPlain := !bytes.Contains(raw, []byte(`\u`)) && !bytes.ContainsFunc(raw, func(r rune) bool { return r > '~' }); isPlain {
			continue
		}
		jsontree.FromRaw(raw).Walk(func(path string, at jsontree.Child) {
			for _, keyword := range []string{"enum", "const", "default", "examples", "title"} {
				if fault := hiddenFault(allText(at.Schema.Get(keyword)), keyword); fault != "" {
					findings = append(findings, finding.AboutPath(rule.DescriptionInvisible, e, schema.Direction(direction), path, fault))
				}
			}
		})
	}
	return findings
}

// allText joins the strings and keys in a value.
func allText(v *jsontree.Value) string {
	var text strings.Builder
	text.WriteString(v.Str())
	for _, item := range v.Elems() {
		text.WriteString(allText(item))
	}
	for _, m := range v.Pairs() {
		text.WriteString(m.Key + allText(m.Value))
	}
	return text.String()
}

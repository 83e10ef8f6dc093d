package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// Read reads a document. It ignores keys that it does not know, and a
// byte-order mark. It refuses a document of a later [Version].
func Read(r io.Reader) (*Document, error) {
	data, err := io.ReadAll(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil, err
	}
	if err := checkHeader(data); err != nil {
		return nil, err
	}
	var doc Document
	if err := json.Unmarshal(data, &doc); err != nil {
		return nil, fmt.Errorf("not a toolvet document: %w", err)
	}
	for _, entries := range []map[string]*Entry{doc.Agents, doc.Tools, doc.Graphs, doc.Prompts, doc.Resources, doc.ResourceTemplates, doc.Servers} {
		for name, entry := range entries {
			if !normalize(entry) {
				return nil, fmt.Errorf("not a toolvet document: entry %q, or a variant of it, is null", name)
			}
		}
	}
	return &doc, nil
}

// ReadFile reads the document in the named file. Its errors name the file.
func ReadFile(name string) (*Document, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	doc, err := Read(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return doc, nil
}

// checkHeader looks at the version before the rest, whose shape a later version may change.
func checkHeader(data []byte) error {
	if len(bytes.TrimSpace(data)) == 0 {
		return errors.New("the file is empty")
	}
	var header struct {
		Version int             `json:"version"`
		Tools   json.RawMessage `json:"tools"`
	}
	err := json.Unmarshal(data, &header)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		if errors.Is(json.NewDecoder(bytes.NewReader(data)).Decode(new(json.RawMessage)), io.ErrUnexpectedEOF) {
			return errors.New("the JSON is cut off; export it again")
		}
		return fmt.Errorf("not JSON: byte %d: %w", syntax.Offset, err)
	}
	switch {
	case header.Version > Version:
		return fmt.Errorf("the document has version %d, and this toolvet reads up to %d; upgrade toolvet", header.Version, Version)
	case err != nil && header.Tools != nil:
		return errors.New(`not a toolvet document: its "version" is not written as a whole number`)
	case header.Version < 1 || header.Tools == nil:
		return errors.New(`not a toolvet document: it needs the keys "version" and "tools", as written by toolvet export`)
	}
	return nil
}

// normalize makes a null schema nil. It reports whether the entry is whole.
func normalize(e *Entry) bool {
	if e == nil {
		return false
	}
	for _, schema := range []*json.RawMessage{&e.InputSchema, &e.OutputSchema, &e.StateSchema} {
		if string(*schema) == "null" {
			*schema = nil
		}
	}
	for _, variant := range e.Variants {
		if !normalize(variant) {
			return false
		}
	}
	return true
}

// Marshal returns the document as toolvet export writes it, with indent spaces
// a level, or on one line if indent is 0.
func (d *Document) Marshal(indent int) ([]byte, error) {
	return jsontree.Encode(struct {
		Version           int                    `json:"version"`
		Agents            map[string]*Entry      `json:"agents"`
		Tools             map[string]*Entry      `json:"tools"`
		Graphs            map[string]*Entry      `json:"graphs"`
		Prompts           map[string]*briefEntry `json:"prompts,omitempty"`
		Resources         map[string]*briefEntry `json:"resources,omitempty"`
		ResourceTemplates map[string]*briefEntry `json:"resource_templates,omitempty"`
		Servers           map[string]*briefEntry `json:"servers,omitempty"`
		Unresolved        []Unresolved           `json:"unresolved,omitempty"`
	}{
		Version, each(d.Agents, withMetadata), each(d.Tools, withMetadata), each(d.Graphs, withMetadata),
		each(d.Prompts, brief), each(d.Resources, brief), each(d.ResourceTemplates, brief), each(d.Servers, brief), d.Unresolved,
	}, indent)
}

func each[T any](entries map[string]*Entry, convert func(*Entry) T) map[string]T {
	result := make(map[string]T, len(entries))
	for key, entry := range entries {
		result[key] = convert(entry)
	}
	return result
}

// A briefEntry is an entry of a kind that has schemas only if it is marked, and so has no null for them.
type briefEntry struct {
	*Entry
	InputSchema  json.RawMessage `json:"input_schema,omitempty"`
	OutputSchema json.RawMessage `json:"output_schema,omitempty"`
	Variants     []*briefEntry   `json:"variants,omitempty"`
}

func brief(e *Entry) *briefEntry {
	if e == nil {
		return nil
	}
	b := &briefEntry{Entry: withMetadata(e), InputSchema: e.InputSchema, OutputSchema: e.OutputSchema}
	for _, variant := range e.Variants {
		b.Variants = append(b.Variants, brief(variant))
	}
	return b
}

// withMetadata returns a copy of e whose metadata is written as {}, never as null.
func withMetadata(e *Entry) *Entry {
	if e == nil {
		return nil
	}
	clone := *e
	if clone.Metadata == nil {
		clone.Metadata = map[string]json.RawMessage{}
	}
	clone.Variants = nil
	for _, variant := range e.Variants {
		clone.Variants = append(clone.Variants, withMetadata(variant))
	}
	return &clone
}

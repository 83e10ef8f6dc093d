package fragment

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/manifest"
)

// This file carries fragments out of go vet. go vet caches what a pass prints and does not run it again, so a pass
// cannot rely on writing a file. Instead, the export pass reports the fragments as JSON in the text of a diagnostic
// ([Message]), and toolvet export -from-vet reads them back from the output of go vet -json ([ReadVet]).

// A message is the JSON form of that diagnostic's text. Version is the [manifest.Version] of the toolvet that wrote it.
type message struct {
	Version   int         `json:"version"`
	Fragments []*Fragment `json:"fragments"`
}

// Message returns the diagnostic text that carries fragments.
func Message(fragments []*Fragment) (string, error) {
	data, err := jsontree.Encode(message{manifest.Version, fragments}, 0)
	return string(bytes.TrimSpace(data)), err
}

const vetCommand = "go vet -vettool=... -json -export.emit"

// packageHeading matches the lines that go vet puts between its JSON values.
var packageHeading = regexp.MustCompile(`(?m)^#.*$`)

// ReadVet reads the fragments in the output of go vet, which is a sequence of JSON values.
func ReadVet(r io.Reader) ([]*Fragment, error) {
	data, err := io.ReadAll(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, errors.New("the input is empty; pipe in the output of " + vetCommand)
	}
	var fragments []*Fragment
	for dec := json.NewDecoder(bytes.NewReader(packageHeading.ReplaceAll(data, nil))); ; {
		var packages map[string]map[string]json.RawMessage
		switch err := dec.Decode(&packages); {
		case errors.Is(err, io.EOF) && fragments == nil:
			return nil, errors.New("the input has no export data; pipe in the output of " + vetCommand)
		case errors.Is(err, io.EOF):
			return fragments, nil
		case errors.Is(err, io.ErrUnexpectedEOF):
			return nil, errors.New("the JSON is cut off; run go vet again")
		case err != nil:
			return nil, fmt.Errorf("not the output of %s: %w", vetCommand, err)
		}
		for id, analyzers := range packages {
			more, err := readDiagnostics(analyzers["export"])
			if err != nil {
				return nil, fmt.Errorf("package %s: %w", id, err)
			}
			fragments = append(fragments, more...)
		}
	}
}

// readDiagnostics returns the fragments in what go vet has printed for the export pass of one package. That is a list
// of diagnostics, an object with an error, or nothing.
func readDiagnostics(data json.RawMessage) ([]*Fragment, error) {
	var failure struct {
		Error string `json:"error"`
	}
	if json.Unmarshal(data, &failure) == nil && failure.Error != "" {
		return nil, fmt.Errorf("go vet failed: %s", failure.Error)
	}
	var diagnostics []struct {
		Message string `json:"message"`
	}
	if err := json.Unmarshal(data, &diagnostics); err != nil && data != nil {
		return nil, fmt.Errorf("not the output of %s: %w", vetCommand, err)
	}
	var fragments []*Fragment
	for _, d := range diagnostics {
		var m message
		err := json.Unmarshal([]byte(d.Message), &m)
		if m.Version > manifest.Version {
			return nil, fmt.Errorf("the export data has version %d, and this toolvet reads up to %d; use one toolvet for both commands", m.Version, manifest.Version)
		}
		if err != nil || !m.isWellFormed() {
			return nil, errors.New("the export data is damaged; run go vet again")
		}
		fragments = append(fragments, m.Fragments...)
	}
	return fragments, nil
}

// isWellFormed reports whether a decoded message is well formed: it has a version, and no fragment or record in it is null.
func (m message) isWellFormed() bool {
	return m.Version > 0 && !slices.ContainsFunc(m.Fragments, func(f *Fragment) bool { return f == nil || slices.Contains(f.Records, nil) })
}

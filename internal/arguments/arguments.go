// Package arguments checks and completes the arguments that a model sends.
package arguments

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/toolvet/toolvet/internal/jsontree"
)

// The limits on arguments.
const (
	MaxBytes  = 4 << 20
	MaxDepth  = 256
	maxNumber = 400 // characters, and the size of an exponent: exact arithmetic on more is slow
)

// A Schema is an input schema, compiled.
type Schema struct {
	compiled *jsonschema.Schema
	defaults map[*jsonschema.Schema]bool // the objects whose absence still leaves defaults to fill in
}

// Compile compiles an input schema. It loads nothing that the schema refers to.
func Compile(raw json.RawMessage) (*Schema, error) {
	doc, err := jsonschema.UnmarshalJSON(bytes.NewReader(raw))
	if err != nil {
		return nil, err
	}
	const url = "toolvet:///input"
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	compiler.AssertFormat()
	if err := compiler.AddResource(url, doc); err != nil {
		return nil, err
	}
	compiled, err := compiler.Compile(url)
	if err != nil {
		return nil, err
	}
	s := &Schema{compiled: compiled, defaults: make(map[*jsonschema.Schema]bool)}
	s.findDefaults(compiled)
	return s, nil
}

// Prepare returns the arguments with defaults filled in, or says what is wrong with them. Numbers are [json.Number]s.
func (s *Schema) Prepare(raw json.RawMessage) (map[string]any, error) {
	if len(raw) > MaxBytes {
		return nil, fmt.Errorf("they are %d bytes long, and the limit is %d", len(raw), MaxBytes)
	}
	var value any
	if len(bytes.TrimSpace(raw)) > 0 {
		var err error
		if value, err = jsonschema.UnmarshalJSON(bytes.NewReader(raw)); err != nil && !strings.Contains(err.Error(), "max depth") {
			return nil, fmt.Errorf("they are not valid JSON: %w", err)
		} else if err != nil {
			return nil, errTooDeep
		}
	}
	if value == nil {
		value = map[string]any{}
	}
	if err := checkSize(value, 0); err != nil {
		return nil, err
	}
	value = s.complete(value, s.compiled)
	if err := s.compiled.Validate(value); err != nil {
		return nil, explain(err)
	}
	object, ok := value.(map[string]any)
	if !ok {
		return nil, errors.New("they must be a JSON object")
	}
	return object, nil
}

var errTooDeep = fmt.Errorf("they are nested more than %d levels deep", MaxDepth)

func checkSize(value any, depth int) error {
	if depth > MaxDepth {
		return errTooDeep
	}
	switch value := value.(type) {
	case map[string]any:
		for _, member := range value {
			if err := checkSize(member, depth+1); err != nil {
				return err
			}
		}
	case []any:
		for _, item := range value {
			if err := checkSize(item, depth+1); err != nil {
				return err
			}
		}
	case json.Number:
		_, exponent, _ := strings.Cut(strings.ToLower(string(value)), "e")
		if n, _ := strconv.Atoi(exponent); len(value) > maxNumber || n > maxNumber || n < -maxNumber {
			return fmt.Errorf("a number has more than %d digits", maxNumber)
		}
	}
	return nil
}

var english = message.NewPrinter(language.English)

// explain lists each fault with the path of its property, for a model to act on.
func explain(err error) error {
	root, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return err
	}
	const shown = 10
	var faults []string
	var visit func(*jsonschema.ValidationError)
	visit = func(e *jsonschema.ValidationError) {
		if _, keys := e.ErrorKind.(*kind.PropertyNames); len(e.Causes) == 0 || keys {
			faults = append(faults, describe(e))
			return
		}
		for _, cause := range e.Causes {
			// That a nullable value is not null is beside the point.
			if mismatch, ok := cause.ErrorKind.(*kind.Type); !ok || len(e.Causes) == 1 || !slices.Equal(mismatch.Want, []string{"null"}) {
				visit(cause)
			}
		}
	}
	visit(root)
	slices.Sort(faults)
	if faults = slices.Compact(faults); len(faults) > shown {
		faults = append(faults[:shown], fmt.Sprintf("and %d more", len(faults)-shown))
	}
	return errors.New(strings.Join(faults, "; "))
}

func describe(e *jsonschema.ValidationError) string {
	path := ""
	for _, step := range e.InstanceLocation {
		if _, err := strconv.Atoi(step); err == nil {
			path += "[" + step + "]"
		} else {
			path = jsontree.JoinPath(path, step)
		}
	}
	text := e.ErrorKind.LocalizedString(english)
	switch k := e.ErrorKind.(type) { // the validator would round these, and group their digits
	case *kind.Minimum:
		text = fmt.Sprintf("got %s, want at least %s", decimal(k.Got), decimal(k.Want))
	case *kind.Maximum:
		text = fmt.Sprintf("got %s, want at most %s", decimal(k.Got), decimal(k.Want))
	case *kind.AdditionalProperties:
		slices.Sort(k.Properties)
		text = k.LocalizedString(english)
	}
	if text = strings.TrimPrefix(path+": "+text, ": "); len(text) > 400 { // it may quote a long argument
		text = strings.ToValidUTF8(text[:200]+"..."+text[len(text)-200:], "")
	}
	return text
}

func decimal(r *big.Rat) string {
	digits, _ := r.FloatPrec()
	return r.FloatString(digits)
}

// Package arguments checks and completes the arguments that a model sends.
package arguments

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/toolvet/toolvet/internal/schema/validate"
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
	compiled, err := validate.Compile(raw)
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
		return nil, s.explain(err, value)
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

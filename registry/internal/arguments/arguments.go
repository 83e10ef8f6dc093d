// Package arguments checks and completes the arguments that a model sends.
package arguments

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/toolvet/toolvet/internal/schema/validate"
	"github.com/toolvet/toolvet/internal/support/jsontree"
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
	retired  map[any]bool                // the values of enums that are accepted and not offered
	shallow  sync.Map                    // see [Schema.withoutChildren]
}

// Compile compiles an input schema. It loads nothing that the schema refers to.
func Compile(raw json.RawMessage) (*Schema, error) {
	tree := jsontree.FromRaw(raw)
	if tree == nil {
		return nil, errors.New("there is none")
	}
	retired := rewrite(tree)
	compiled, err := validate.Compile(tree.Raw())
	if err != nil {
		return nil, err
	}
	s := &Schema{compiled: compiled, retired: retired, defaults: make(map[*jsonschema.Schema]bool)}
	s.findDefaults(compiled)
	return s, nil
}

// Prepare returns the arguments with defaults filled in, or says what is wrong with them. Numbers are [json.Number]s.
func (s *Schema) Prepare(ctx context.Context, raw json.RawMessage) (map[string]any, error) {
	if len(raw) > MaxBytes {
		return nil, fmt.Errorf("they are %d bytes long, and the limit is %d", len(raw), MaxBytes)
	}
	var value any
	if len(bytes.TrimSpace(raw)) > 0 {
		var err error
		value, err = jsonschema.UnmarshalJSON(bytes.NewReader(raw))
		if err != nil && !strings.Contains(err.Error(), "max depth") {
			return nil, fmt.Errorf("they are not valid JSON: %w", err)
		} else if err != nil {
			return nil, errTooDeep
		}
	}
	if value == nil {
		value = map[string]any{}
	}
	values := 0
	if err := checkSize(value, 0, &values); err != nil {
		return nil, err
	}
	value = s.complete(value, s.compiled)
	if values > manyValues {
		if faults := s.firstFaults(ctx, value); faults != nil || ctx.Err() != nil {
			return nil, cmp.Or(ctx.Err(), errors.New(strings.Join(faults, "; ")))
		}
	}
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

// checkSize also counts the values.
func checkSize(value any, depth int, count *int) error {
	*count++
	if depth > MaxDepth {
		return errTooDeep
	}
	switch value := value.(type) {
	case map[string]any:
		for _, member := range value {
			if err := checkSize(member, depth+1, count); err != nil {
				return err
			}
		}
	case []any:
		for _, item := range value {
			if err := checkSize(item, depth+1, count); err != nil {
				return err
			}
		}
	case json.Number:
		exponent := 0
		if i := strings.IndexAny(string(value), "eE"); i >= 0 {
			exponent, _ = strconv.Atoi(string(value[i+1:])) // out of range, it gives the nearest int
		}
		if len(value) > maxNumber || exponent > maxNumber || exponent < -maxNumber {
			return fmt.Errorf("a number has more than %d digits", maxNumber)
		}
	}
	return nil
}

package arguments

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// This file finds the first faults of large arguments.
//
// The validator gathers every fault, each with its whole path, and cannot be stopped.
// So large arguments are first validated one value at a time, each without those inside it.

const (
	manyValues = 500 // past this many, arguments are large
	maxFaults  = 10
)

type scanner struct {
	*Schema

	ctx    context.Context // a scanner lasts for one call
	faults []string
}

// firstFaults returns some of the faults of a value, or nil. It also stops once ctx is done.
func (s *Schema) firstFaults(ctx context.Context, value any) []string {
	sc := &scanner{Schema: s, ctx: ctx}
	sc.scan(value, s.compiled, nil)
	if len(sc.faults) >= maxFaults {
		return append(sc.faults[:maxFaults], "and perhaps more")
	}
	return sc.faults
}

func (s *scanner) done() bool { return len(s.faults) >= maxFaults || s.ctx.Err() != nil }

func (s *scanner) scan(value any, schema *jsonschema.Schema, path []string) {
	if schema == nil {
		return
	}
	switch value := value.(type) {
	case []any:
		schema = content(schema)
		s.check(value, s.withoutChildren(schema), path)
		for i := 0; i < len(value) && !s.done(); i++ {
			s.scan(value[i], items(schema), append(path, strconv.Itoa(i)))
		}
	case map[string]any:
		schema = content(schema)
		if variantFor(value, schema) != nil {
			schema = variantFor(value, schema)
		}
		s.check(value, s.withoutChildren(schema), path)
		for _, name := range slices.Sorted(maps.Keys(value)) {
			if s.done() {
				return
			}
			s.faults = append(s.faults, s.badKey(name, schema, path)...)
			s.scan(value[name], memberOf(schema, name), append(path, name))
		}
	default:
		s.check(value, schema, path)
	}
}

func (s *scanner) check(value any, schema *jsonschema.Schema, path []string) {
	if e, ok := errors.AsType[*jsonschema.ValidationError](schema.Validate(value)); ok {
		s.faults = append(s.faults, s.causes(e, path, false)...)
	}
}

// anyValue stands for the schemas of an object's properties, whose names still count.
var anyValue = &jsonschema.Schema{Bool: new(true)}

// withoutChildren returns a copy of a schema without the keywords that [scanner.scan] follows itself.
func (s *Schema) withoutChildren(schema *jsonschema.Schema) *jsonschema.Schema {
	if known, ok := s.shallow.Load(schema); ok {
		return known.(*jsonschema.Schema)
	}
	shallow := *schema
	shallow.Items2020, shallow.PropertyNames, shallow.Properties = nil, nil, make(map[string]*jsonschema.Schema)
	if others(schema) != nil {
		shallow.AdditionalProperties = nil
	}
	for name := range schema.Properties {
		shallow.Properties[name] = anyValue
	}
	s.shallow.Store(schema, &shallow)
	return &shallow
}

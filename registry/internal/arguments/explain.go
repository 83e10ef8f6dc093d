package arguments

import (
	"cmp"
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

	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// explain lists each fault with the path of its property, for a model to act on.
func (s *Schema) explain(err error, value any) error {
	root, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return err
	}
	faults := s.badKeys(value, s.compiled, nil)
	return errors.New(list(append(faults, s.causes(root, nil, faults != nil)...), "; "))
}

func list(faults []string, separator string) string {
	const shown = 10
	slices.Sort(faults)
	faults = slices.Compact(faults)
	if len(faults) > shown {
		faults = append(faults[:shown], fmt.Sprintf("and %d more", len(faults)-shown))
	}
	return strings.Join(faults, separator)
}

// causes words the faults that make up an error about the value at a path.
func (s *Schema) causes(e *jsonschema.ValidationError, path []string, keysTold bool) (faults []string) {
	if _, key := e.ErrorKind.(*kind.PropertyNames); key && keysTold {
		return nil
	} else if key {
		return []string{s.describe(path, e.ErrorKind)}
	}
	if len(e.Causes) == 0 {
		return []string{s.describe(slices.Concat(path, e.InstanceLocation), e.ErrorKind)}
	}
	var branches []string
	for _, cause := range e.Causes {
		// That a nullable value is not null is beside the point.
		if mismatch, ok := cause.ErrorKind.(*kind.Type); !ok || len(e.Causes) == 1 || !slices.Equal(mismatch.Want, []string{"null"}) {
			own := s.causes(cause, path, keysTold)
			faults = append(faults, own...)
			if own != nil && isChoice(e.ErrorKind) {
				branches = append(branches, list(own, ", and "))
			}
		}
	}
	if len(branches) > 1 {
		return []string{shorten("mend just one of these: " + list(branches, ", or "))}
	}
	return faults
}

func isChoice(k jsonschema.ErrorKind) bool {
	_, oneOf := k.(*kind.OneOf)
	_, anyOf := k.(*kind.AnyOf)
	return oneOf || anyOf
}

// badKeys words the keys of maps that are refused. The validator finds them too, but overwrites their paths as it goes on.
func (s *Schema) badKeys(value any, schema *jsonschema.Schema, path []string) (faults []string) {
	schema = content(schema)
	if schema == nil {
		return nil
	}
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			faults = append(faults, s.badKeys(item, items(schema), append(path, strconv.Itoa(i)))...)
		}
	case map[string]any:
		schema = cmp.Or(variantFor(value, schema), schema)
		for name, member := range value {
			faults = append(faults, s.badKey(name, schema, path)...)
			faults = append(faults, s.badKeys(member, memberOf(schema, name), append(path, name))...)
		}
	}
	return faults
}

var english = message.NewPrinter(language.English)

func (s *Schema) describe(path []string, k jsonschema.ErrorKind) string {
	text := k.LocalizedString(english)
	switch k := k.(type) {
	case *kind.Minimum: // the validator would round these, and group their digits
		text = fmt.Sprintf("got %s, want at least %s", decimal(k.Got), decimal(k.Want))
	case *kind.Maximum:
		text = fmt.Sprintf("got %s, want at most %s", decimal(k.Got), decimal(k.Want))
	case *kind.AdditionalProperties:
		slices.Sort(k.Properties)
		text = k.LocalizedString(english)
	case *kind.Enum:
		offered := slices.DeleteFunc(slices.Clone(k.Want), func(v any) bool { return isScalar(v) && s.retired[v] })
		if len(offered) > 0 {
			text = (&kind.Enum{Got: k.Got, Want: offered}).LocalizedString(english)
		}
	case *kind.OneOf:
		text = "got several of the alternatives under oneOf, want exactly one"
	}
	return At(path, text)
}

// At puts the path of a property, such as pages[0].size, before what is wrong with it.
func At(path []string, fault string) string {
	text := ""
	for _, step := range path {
		if _, err := strconv.Atoi(step); err == nil {
			text += "[" + step + "]"
		} else {
			text = jsontree.JoinPath(text, step)
		}
	}
	return shorten(strings.TrimPrefix(text+": "+fault, ": "))
}

// shorten cuts the middle from a text, which may quote a long argument.
func shorten(text string) string {
	if len(text) <= 400 {
		return text
	}
	return strings.ToValidUTF8(text[:200]+"..."+text[len(text)-200:], "")
}

func decimal(r *big.Rat) string {
	digits, _ := r.FloatPrec()
	return r.FloatString(digits)
}

func (s *Schema) badKey(name string, schema *jsonschema.Schema, path []string) []string {
	if schema.PropertyNames == nil {
		return nil
	}
	e, refused := errors.AsType[*jsonschema.ValidationError](schema.PropertyNames.Validate(name))
	if !refused {
		return nil
	}
	return []string{At(path, fmt.Sprintf("the key %q is not allowed: %s", name, list(s.causes(e, nil, false), ", and ")))}
}

func isScalar(v any) bool {
	switch v.(type) {
	case map[string]any, []any:
		return false
	}
	return true
}

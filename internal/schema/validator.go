package schema

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/toolvet/toolvet/internal/gosrc/tags"
	"github.com/toolvet/toolvet/internal/gosrc/typeref"
	"github.com/toolvet/toolvet/internal/schema/problem"
)

// This file reads the validate tags of github.com/go-playground/validator.

// validation is what such a tag says of a property.
type validation struct {
	keywords           []tags.Keyword
	required, optional bool
}

var (
	validatorFormats = map[string]string{
		"email": "email", "url": "uri", "uuid": "uuid", "ipv4": "ipv4", "ipv6": "ipv6", "hostname_rfc1123": "hostname",
	}
	validatorPatterns = map[string]string{
		"alpha": `^[a-zA-Z]+$`, "alphanum": `^[a-zA-Z0-9]+$`, "number": `^[0-9]+$`, "e164": `^\+?[1-9][0-9]{7,14}$`,
	}
	validatorBounds = map[string]string{"min": "minimum", "gte": "minimum", "max": "maximum", "lte": "maximum", "gt": "exclusiveMinimum", "lt": "exclusiveMaximum"}
	// A value of oneof is a word, or is in single quotes.
	validatorValue = regexp.MustCompile(`'[^']*'|\S+`)
)

// validation reads a field's tag, and reports the rules that the schema does not state.
func (w *walker) validation(f *Field, s *jsonschema.Schema, at place) (v validation) {
	tag := f.Tag.Get("validate")
	if tag == "" || tag == "-" || w.Direction == Output {
		return v
	}
	var unread []string
	// A keyword reaches an array itself or its innermost items, so the rules for any level between are not read.
	current, outermost := nonNull(s), true
	for rule := range strings.SplitSeq(tag, ",") {
		name, value, _ := strings.Cut(rule, "=")
		var keywords []tags.Keyword
		if current != nil && (outermost || current.Items == nil) && typeref.Name(f.Var.Type()) != "time.Duration" {
			keywords = validatorKeywords(name, value, current)
		}
		switch {
		case name == "dive" && current != nil && current.Items != nil:
			current, outermost = nonNull(current.Items), false
		case name == "dive":
			current, outermost = nil, false
		case name == "required":
			v.required = v.required || outermost
			if current != nil && current.Type == "string" && !isPointer(f.Var.Type()) && !strings.Contains(tag, "min=") && !strings.Contains(tag, "len=") {
				v.keywords = append(v.keywords, tags.Keyword{Key: "minLength", Value: "1"})
			}
		case name == "omitempty" || name == "omitnil" || name == "omitzero":
			v.optional = v.optional || outermost
		case keywords != nil && !strings.Contains(rule, "|"):
			v.keywords = append(v.keywords, keywords...)
		default:
			unread = append(unread, rule)
		}
	}
	if unread != nil {
		w.report(at, problem.UnenforcedRules{Rules: unread})
	}
	return v
}

// validatorKeywords returns the keywords that say what a rule does to a value with the given schema, or nil.
func validatorKeywords(name, value string, s *jsonschema.Schema) []tags.Keyword {
	one := func(key, value string) []tags.Keyword { return []tags.Keyword{{Key: key, Value: value}} }
	isNumber, isText := s.Type == "integer" || s.Type == "number", s.Type == "string" && s.ContentEncoding == ""
	_, notNumeric := strconv.ParseFloat(value, 64)
	switch {
	case name == "oneof" && (isText || isNumber):
		var values []tags.Keyword
		for _, word := range validatorValue.FindAllString(value, -1) {
			values = append(values, tags.Keyword{Key: "enum", Value: strings.Trim(word, "'")})
		}
		return values
	case isText && validatorFormats[name] != "":
		return one("format", validatorFormats[name])
	case isText && validatorPatterns[name] != "":
		return one("pattern", validatorPatterns[name])
	case s.Type == "array" && name == "unique" && value == "":
		return []tags.Keyword{{Key: "uniqueItems", Flag: true}}
	case isNumber && validatorBounds[name] != "" && notNumeric == nil:
		return one(validatorBounds[name], value)
	}
	counted := map[string]string{"array": "Items", "object": "Properties"}[s.Type]
	if isText {
		counted = "Length"
	}
	count, err := strconv.Atoi(value)
	if counted == "" || err != nil {
		return nil
	}
	switch name {
	case "min", "gte":
		return one("min"+counted, value)
	case "max", "lte":
		return one("max"+counted, value)
	case "gt":
		return one("min"+counted, strconv.Itoa(count+1))
	case "lt":
		return one("max"+counted, strconv.Itoa(count-1))
	case "len":
		return append(one("min"+counted, value), one("max"+counted, value)...)
	}
	return nil
}

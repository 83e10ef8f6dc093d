// Package uri answers questions about URI templates, by way of the library that both MCP SDKs match them with.
package uri

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/yosida95/uritemplate/v3"
)

// IsTemplate reports whether a text is meant as a template.
func IsTemplate(text string) bool { return strings.ContainsAny(text, "{}") }

// Check returns the error that the SDKs panic with on a template, or nil.
func Check(template string) error {
	_, err := uritemplate.New(template)
	return err
}

// A Variable is one variable of a template.
type Variable struct {
	Name string
	// Operator is the character that starts its expression, such as "?" or "+", or "".
	Operator string
	// Exploded says that it has a star.
	Exploded bool

	expression string // the one that has it, with its braces
}

// InQuery reports whether the variable is a parameter of the query.
func (v Variable) InQuery() bool { return v.Operator == "?" || v.Operator == "&" }

var expression = regexp.MustCompile(`\{([+#./;?&]?)([^{}]*)\}`)

// Variables returns those of a template that [Check] passes, in order.
func Variables(template string) (list []Variable) {
	for _, match := range expression.FindAllStringSubmatch(template, -1) {
		for spec := range strings.SplitSeq(match[2], ",") {
			name, _, _ := strings.Cut(strings.TrimSuffix(spec, "*"), ":")
			list = append(list, Variable{name, match[1], strings.HasSuffix(spec, "*"), match[0]})
		}
	}
	return list
}

// Matches reports whether a template takes a URI. One that does not parse takes none.
func Matches(template, uri string) bool {
	parsed, err := uritemplate.New(template)
	return err == nil && parsed.Regexp().MatchString(uri)
}

// Splits reports whether a template can give its variables their values from a URI.
func Splits(template, uri string) bool {
	parsed, err := uritemplate.New(template)
	return err == nil && parsed.Match(uri) != nil
}

// Example returns a URI that a template takes, with no optional query.
func Example(template string) string {
	parsed, err := uritemplate.New(template)
	if err != nil {
		return ""
	}
	values := make(uritemplate.Values)
	for _, v := range Variables(template) {
		if !v.InQuery() {
			values.Set(v.Name, uritemplate.String("x"))
		}
	}
	example, _ := parsed.Expand(values) // a string fits any expression
	return example
}

// TakesQuery reports whether some URI of a template has the named parameter in its query.
func TakesQuery(template, name string) bool {
	example := Example(template)
	base, query, hasQuery := strings.Cut(example, "?")
	if values, _ := url.ParseQuery(query); values.Has(name) {
		return true
	}
	if slices.ContainsFunc(Variables(template), func(v Variable) bool { return v.Operator == "+" || v.InQuery() && v.Name == name }) {
		return true
	}
	parameter := url.QueryEscape(name) + "=1"
	return Matches(template, base+"?"+parameter) || hasQuery && Matches(template, example+"&"+parameter)
}

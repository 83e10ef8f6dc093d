package uri

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/yosida95/uritemplate/v3"
)

// This file takes a URI apart into the values of a template's variables.
//
// The library does the matching. It lets each variable take as much as it can, and wants the parameters of a
// query in the template's order. So the fragment and each parameter are first cut off, and matched by themselves.

// ending matches the expressions at the end of a template that make its query and its fragment.
var ending = regexp.MustCompile(`(\{\?[^{}]*\}(?:\{&[^{}]*\})*)?(\{#[^{}]*\})?$`)

// Values returns what a URI gives each variable of a template that takes it. A list has several values.
// The parameters of the query may be in any order.
func Values(template, uri string) (map[string][]string, error) {
	if err := Check(template); err != nil {
		return nil, err
	}
	parts, values := ending.FindStringSubmatch(template), make(map[string][]string)
	queryTemplate, fragmentTemplate, fits := parts[1], parts[2], true
	if rest, fragment, has := strings.Cut(uri, "#"); has && fragmentTemplate != "" {
		uri, fits = rest, match(fragmentTemplate, "#"+fragment, values)
	}
	if rest, query, has := strings.Cut(uri, "?"); has && queryTemplate != "" {
		uri = rest
		if err := matchQuery(queryTemplate, query, values); err != nil {
			return nil, fmt.Errorf("%s %w", template, err)
		}
	}
	start := strings.TrimSuffix(template, parts[0])
	if !fits || !match(withOptionalsRequired(start), uri, values) && !match(start, uri, values) {
		return nil, fmt.Errorf("it does not fit %s", template)
	}
	return values, nil
}

// match adds to values what a text gives the variables of a valid template, and reports whether it fits.
func match(template, text string, values map[string][]string) bool {
	matched := uritemplate.MustNew(template).Match(text)
	for name, value := range matched {
		values[name] = append(values[name], value.V...)
	}
	return matched != nil
}

func matchQuery(template, query string, values map[string][]string) error {
	variables := Variables(template)
	for parameter := range strings.FieldsFuncSeq(query, func(r rune) bool { return r == '&' }) {
		name, value, _ := strings.Cut(parameter, "=")
		if !slices.ContainsFunc(variables, func(v Variable) bool { return v.Name == name }) {
			return fmt.Errorf("has no parameter %q in its query", name)
		}
		// A comma that is not escaped separates the items of a list.
		for item := range strings.SplitSeq(value, ",") {
			decoded, err := url.PathUnescape(item)
			if err != nil {
				return fmt.Errorf("cannot take the parameter %q: %w", name, err)
			}
			values[name] = append(values[name], decoded)
		}
	}
	return nil
}

// optional matches an expression such as {.ext} or {/page}, whose separator is in a URI only if a variable has a value.
var optional = regexp.MustCompile(`\{([./])([^{}*]*)\}`)

// withOptionalsRequired rewrites {name}{.ext} as {name}.{ext}. In the first, name takes all of "report.pdf".
func withOptionalsRequired(template string) string {
	return optional.ReplaceAllStringFunc(template, func(expression string) string {
		separator, names := expression[1:2], expression[2:len(expression)-1]
		return separator + "{" + strings.ReplaceAll(names, ",", "}"+separator+"{") + "}"
	})
}

var (
	dotDotSegment = regexp.MustCompile(`(^|[/\\])\.\.([/\\]|$)`)
	absolutePath  = regexp.MustCompile(`^([A-Za-z]:)?[/\\]`)
)

// Refusal says why a variable of a template must not be given a decoded value, or returns "". A function that
// puts the value in a file's name or a URL would otherwise be led out of its directory, by ..%2Fsecret.txt.
//
// Only an expression such as {+path} is meant to take a path. That may be absolute where no slash stands before
// it, as in file://{+path}. It may have a ".." segment only outside the URI's own path, as in x://find?in={+dir}.
func Refusal(template string, v Variable, value string) string {
	before, _, _ := strings.Cut(template, v.expression)
	takesAnyText := v.Operator == "#" || v.Operator == "+" && strings.ContainsAny(before, "?#")
	takesAbsolute := v.Operator == "+" && (!strings.HasSuffix(before, "/") || strings.HasSuffix(before, "://"))
	switch {
	case !utf8.ValidString(value):
		return "is not UTF-8"
	case takesAnyText:
	case dotDotSegment.MatchString(value):
		return `has a ".." segment`
	case absolutePath.MatchString(value) && !takesAbsolute:
		return "is an absolute path"
	}
	return ""
}

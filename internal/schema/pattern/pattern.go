// Package pattern judges the regular expressions of schemas. JSON Schema has
// those of JavaScript, but a Go programmer writes and tests those of Go.
package pattern

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
)

// CheckGo says why Go cannot compile a pattern, or returns nil.
func CheckGo(pattern string) error { return check(pattern, nil) }

// Check is like [CheckGo], but lets pass what may be JavaScript's alone, such as look-around and back-references.
func Check(pattern string) error {
	return check(pattern, []syntax.ErrorCode{
		syntax.ErrInvalidPerlOp, syntax.ErrInvalidEscape, syntax.ErrInvalidNamedCapture, syntax.ErrInvalidRepeatSize, syntax.ErrInvalidCharRange,
	})
}

func check(pattern string, forgiven []syntax.ErrorCode) error {
	_, err := syntax.Parse(pattern, syntax.Perl)
	if cause, ok := errors.AsType[*syntax.Error](err); ok && !slices.Contains(forgiven, cause.Code) {
		return fmt.Errorf("%s: %q", cause.Code, cause.Expr)
	}
	return nil
}

// The last alternative steps over any other escape.
var goSyntax = regexp.MustCompile(`(\\[AzQ]|\\[pP][A-Z]|\\x\{|\(\?[imsU-]+[:)]|\(\?P<|\[:\^?[a-z]+:\])|\\.`)

// GoOnly returns the first piece of a pattern that JavaScript refuses or reads otherwise than Go, or "".
func GoOnly(pattern string) string {
	for _, match := range goSyntax.FindAllStringSubmatch(pattern, -1) {
		if match[1] != "" {
			return match[1]
		}
	}
	return ""
}

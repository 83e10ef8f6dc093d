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

// needlessEscape matches a backslash before punctuation that has no meaning in a pattern, which Go allows.
var needlessEscape = regexp.MustCompile(`^\\[-!"#%&',:;<=>@_~ ` + "`" + `]$`)

// goSyntax matches Go's own syntax as its group. It also matches any other escape, and the brackets of a class.
var goSyntax = regexp.MustCompile(`(\\[AzQ]|\\[pP][A-Z]|\\x\{|\(\?[imsU-]+[:)]|\(\?P<|\[:\^?[a-z]+:\])|\\.|[][]`)

// GoOnly returns the first piece of a pattern that JavaScript refuses or reads otherwise than Go, or "".
// Validators compile a pattern in Unicode mode, where a backslash may come only before a character that needs one.
func GoOnly(pattern string) string {
	isInClass := false
	for _, match := range goSyntax.FindAllStringSubmatch(pattern, -1) {
		switch piece := match[0]; {
		case match[1] != "":
			return match[1]
		case piece == "[" || piece == "]":
			isInClass = piece == "["
		case needlessEscape.MatchString(piece) && (piece != `\-` || !isInClass):
			return piece
		}
	}
	return ""
}

package schema

import (
	"encoding/json"
	"fmt"
	"go/types"
	"strings"

	"github.com/toolvet/toolvet/internal/gosrc/typeref"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

var ranges = map[types.BasicKind][2]json.Number{
	types.Int8:    {"-128", "127"},
	types.Int16:   {"-32768", "32767"},
	types.Int32:   {"-2147483648", "2147483647"},
	types.Int64:   {"-9223372036854775808", "9223372036854775807"},
	types.Uint8:   {"0", "255"},
	types.Uint16:  {"0", "65535"},
	types.Uint32:  {"0", "4294967295"},
	types.Uint64:  {"0", "18446744073709551615"},
	types.Uint:    {"0", ""},
	types.Uintptr: {"0", ""},
	types.Float32: {"-3.4028235e38", "3.4028235e38"},
}

// bounds returns the range of a kind of number. The size of int and uint depends
// on the machine, and the document must not.
func bounds(kind types.BasicKind) (low, high json.Number) { return ranges[kind][0], ranges[kind][1] }

// overflows reports whether n is too large for an int or a uint on any machine, which their schemas do not say.
func overflows(n *jsontree.Value, t types.Type) bool {
	kind, exact := basicKind(typeref.Deref(t)), n.Rat()
	return exact != nil && (kind == types.Int && !exact.Num().IsInt64() || kind == types.Uint && exact.Num().BitLen() > 64)
}

const (
	base64Pattern       = `^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$`
	quotedStringPattern = `^"([^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u([0-9a-cefA-CEF][0-9a-fA-F]|[dD][0-7])[0-9a-fA-F]{2})*"$` // no surrogates: Go 1.27 refuses a lone one
	numberPattern       = `^-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?$`
	// Few enough digits to fit a float32.
	smallNumberPattern = `^-?(0|[1-9][0-9]{0,17})(\.[0-9]+)?([eE][+-]?1?[0-9])?$`
)

// quotedPattern matches a scalar under the ,string option.
func quotedPattern(t types.Type, d Direction) string {
	switch info := basicInfo(t); {
	case info&types.IsBoolean != 0:
		return "^(true|false)$"
	case info&types.IsInteger != 0:
		return integerPattern(basicKind(t), d)
	case info&types.IsFloat != 0 && d == Input:
		return smallNumberPattern
	case info&types.IsFloat != 0, typeref.Name(t) == "encoding/json.Number":
		return numberPattern
	}
	return quotedStringPattern
}

// integerPattern matches an integer in a string. In an input it also keeps to
// the type's range, as minimum and maximum cannot.
func integerPattern(kind types.BasicKind, d Direction) string {
	low, high := bounds(kind)
	sign := "-?"
	if low == "0" {
		sign = ""
	}
	switch {
	case d == Output:
		return "^" + sign + "[0-9]+$"
	case high == "":
		return "^" + sign + "[0-9]{1,18}$"
	case low == "0":
		return "^(" + upTo(string(high)) + ")$"
	}
	return "^(-?(" + upTo(string(high)) + ")|" + string(low) + ")$"
}

// upTo matches the numbers from 0 to limit: those with fewer digits, and those
// that first differ from limit by a smaller digit.
func upTo(limit string) string {
	alternatives := []string{fmt.Sprintf("[0-9]{1,%d}", len(limit)-1)}
	for i, digit := range []byte(limit) {
		if digit > '0' {
			alternatives = append(alternatives, fmt.Sprintf("%s[0-%c][0-9]{%d}", limit[:i], digit-1, len(limit)-i-1))
		}
	}
	return strings.ReplaceAll(strings.Join(append(alternatives, limit), "|"), "[0-9]{0}", "")
}

// Package directive parses //toolvet: comments. It knows their syntax, not their meaning.
package directive

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Prefix starts every directive.
const Prefix = "//toolvet:"

// A Directive is one comment line of the form //toolvet:name arguments.
type Directive struct {
	Name    string
	Pos     token.Pos // of the leading slash
	Text    string    // the arguments as written, less a trailing // comment
	TextPos token.Pos
}

// Parse reads a comment, and reports whether it is a directive.
func Parse(c *ast.Comment) (Directive, bool) {
	if !strings.HasPrefix(c.Text, Prefix) {
		return Directive{}, false
	}
	d, ok := ast.ParseDirective(c.Slash, c.Text)
	if !ok {
		return Directive{}, false
	}
	return Directive{Name: d.Name, Pos: c.Slash, Text: cutComment(d.Args), TextPos: d.ArgsPos}, true
}

// In returns the directives in the comment groups, any of which may be nil.
func In(groups ...*ast.CommentGroup) []Directive {
	var list []Directive
	for _, group := range groups {
		if group == nil {
			continue
		}
		for _, c := range group.List {
			if d, ok := Parse(c); ok {
				list = append(list, d)
			}
		}
	}
	return list
}

// NamePos returns the position of the directive's name.
func (d Directive) NamePos() token.Pos { return d.Pos + token.Pos(len(Prefix)) }

// cutComment removes a trailing "// ..." that is not inside a string literal.
func cutComment(text string) string {
	afterSpace := true
	for i := 0; i < len(text); {
		if afterSpace && strings.HasPrefix(text[i:], "//") {
			return strings.TrimSpace(text[:i])
		}
		afterSpace = text[i] == ' ' || text[i] == '\t'
		i += max(1, len(literalAt(text[i:])))
	}
	return text
}

// literalAt returns the Go string literal that text starts with, if any.
func literalAt(text string) string {
	if !startsLiteral(text) {
		return ""
	}
	literal, _ := strconv.QuotedPrefix(text)
	return literal
}

func startsLiteral(text string) bool { return text != "" && (text[0] == '"' || text[0] == '`') }

// An Arg is a word, a string literal, or key=value.
type Arg struct {
	Key    string // empty unless the form is key=value
	Value  string // without its quotes
	Raw    string // the value as written
	Quoted bool
	Pos    token.Pos
}

// Args splits the directive's text into arguments.
//
// [ast.Directive.ParseArgs] cannot serve: it ends key="two words" at the space.
func (d Directive) Args() ([]Arg, error) {
	var args []Arg
	for rest := d.Text; ; {
		rest = strings.TrimLeftFunc(rest, unicode.IsSpace)
		if rest == "" {
			return args, nil
		}
		arg := Arg{Pos: d.TextPos + token.Pos(len(d.Text)-len(rest))}
		if i := strings.IndexFunc(rest, endsKey); i >= 0 && rest[i] == '=' {
			if i == 0 {
				return nil, errors.New("an = has no key before it; write key=value with no spaces")
			}
			arg.Key, rest = rest[:i], rest[i+1:]
		}
		if err := arg.readValue(rest); err != nil {
			return nil, err
		}
		args = append(args, arg)
		rest = rest[len(arg.Raw):]
	}
}

func endsKey(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("=\"`", r) }

func (a *Arg) readValue(text string) error {
	if first, _ := utf8.DecodeRuneInString(text); strings.ContainsRune("“”„«'‘", first) {
		return fmt.Errorf(`%c does not start a string; use plain double quotes, as in "text"`, first)
	}
	if !startsLiteral(text) {
		a.Raw = text[:wordLen(text, a.Key != "pattern")]
		a.Value = a.Raw
		if a.Value == "" {
			return fmt.Errorf("%s= has no value; write key=value with no spaces", a.Key)
		}
		return nil
	}
	a.Raw, a.Quoted = literalAt(text), true
	value, err := strconv.Unquote(a.Raw)
	if err != nil {
		return errors.New("a string is not closed, or has a bad escape; write it as a Go string literal")
	}
	if next, _ := utf8.DecodeRuneInString(text[len(a.Raw):]); len(text) > len(a.Raw) && !unicode.IsSpace(next) {
		return fmt.Errorf("no space follows the string %s; put the whole value in one pair of quotes", strconv.Quote(value))
	}
	a.Value = value
	return nil
}

// wordLen measures a bare word. With brackets set, spaces inside balanced
// brackets belong to it, as in input=Pair[A, B] and tags=["a", "b"].
func wordLen(text string, brackets bool) int {
	plain := strings.IndexFunc(text, unicode.IsSpace)
	if plain < 0 {
		return len(text)
	}
	depth := 0
	for i := 0; brackets && i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		switch {
		case depth <= 0 && unicode.IsSpace(r):
			return i
		case strings.ContainsRune("[{(", r):
			depth++
		case strings.ContainsRune("]})", r):
			depth--
		case depth > 0:
			size = max(size, len(literalAt(text[i:])))
		}
		i += size
		if i == len(text) && depth == 0 {
			return i
		}
	}
	return plain
}

// ReasonPlaceholder is what an editor's action writes where an ignore directive's reason belongs.
const ReasonPlaceholder = "TODO: say why"

// HasReason reports whether the words of an ignore directive go on from its check to a reason that someone has written.
func HasReason(words []string) bool {
	return len(words) > 1 && strings.Join(words[1:], " ") != ReasonPlaceholder
}

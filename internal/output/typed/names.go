package typed

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/toolvet/toolvet/internal/support/display"
)

// This file makes identifiers, and merges the shapes that can share one.

var initialisms = strings.Fields(`ACL API ASCII CI CPU CSS CSV DB DNS EOF GID GPG GUID HTML HTTP HTTPS ID IP JSON JWT LLM MCP OS PDF PR RAM RPC
	SHA SQL SSH SSL TCP TLS TTL UDP UI UID URI URL UTC UUID VCS VM XML YAML`)

// word matches a plural such as IDs, a run of capitals with any word that follows it, or a word.
var word = regexp.MustCompile(`\p{Lu}{2,}s\b|\p{Lu}*[\p{Ll}\p{Lo}\p{Lm}\p{Lt}\p{Nd}]+|\p{Lu}+`)

// joinWords returns the words of a text, each with a capital, and with Go's spelling of initialisms.
func joinWords(text string) string {
	var joined strings.Builder
	for _, w := range word.FindAllString(strings.ReplaceAll(text, "_", " "), -1) {
		upper := strings.ToUpper(w)
		first, size := utf8.DecodeRuneInString(w)
		switch {
		case slices.Contains(initialisms, upper):
			joined.WriteString(upper)
		case strings.HasSuffix(w, "s") && slices.Contains(initialisms, upper[:len(upper)-1]):
			joined.WriteString(upper[:len(upper)-1] + "s")
		case w == upper && strings.ToUpper(text) == text: // as in IN_PROGRESS
			joined.WriteString(string(first) + strings.ToLower(w[size:]))
		default:
			joined.WriteString(string(unicode.ToUpper(first)) + w[size:])
		}
	}
	return joined.String()
}

// exported is [joinWords] for the start of a name, which needs a capital. It returns "" for a text with no words.
func exported(text string) string {
	name := joinWords(text)
	if first, _ := utf8.DecodeRuneInString(name); name != "" && !unicode.IsUpper(first) {
		return "X" + name
	}
	return name
}

// unexported lowers the first word of an exported name.
func unexported(name string) string {
	runes := []rune(name)
	for i := 0; i < len(runes) && unicode.IsUpper(runes[i]); i++ {
		if startsNextWord := i > 0 && i+1 < len(runes) && unicode.IsLower(runes[i+1]); startsNextWord {
			break
		}
		runes[i] = unicode.ToLower(runes[i])
	}
	return string(runes)
}

// A scope is a set of names that are taken.
type scope map[string]bool

func newScope(reserved ...string) scope {
	s := make(scope)
	for _, name := range reserved {
		s[name] = true
	}
	return s
}

// take returns the first of some names that is free, or else the first with a number.
func (s scope) take(names ...string) string {
	for n := 0; ; n++ {
		name := fmt.Sprint(names[0], n-len(names)+2)
		if n < len(names) {
			name = names[n]
		}
		if !s[name] {
			s[name] = true
			return name
		}
	}
}

// declarations gives each class of shapes one name, and lists those that are yet to be declared.
type declarations struct {
	scope

	class   map[*shape]int
	names   map[int]string
	pending []*shape
}

// newDeclarations puts two shapes in one class if they want the same name, and so do all their parts, in the same way.
func newDeclarations(roots []*shape, names scope) *declarations {
	d := &declarations{scope: names, class: make(map[*shape]int), names: make(map[int]string)}
	var all []*shape
	for queue := slices.Clone(roots); len(queue) > 0; queue = queue[1:] {
		if _, isSeen := d.class[queue[0]]; !isSeen {
			d.class[queue[0]], all, queue = 0, append(all, queue[0]), append(queue, queue[0].children()...)
		}
	}
	// All start in one class, which is split until nothing more tells its members apart.
	for count := 0; ; {
		classes, next := make(map[string]int), make(map[*shape]int)
		for _, s := range all {
			signature := d.signature(s)
			if _, isKnown := classes[signature]; !isKnown {
				classes[signature] = len(classes)
			}
			next[s] = classes[signature]
		}
		d.class = next
		if len(classes) == count {
			return d
		}
		count = len(classes)
	}
}

func (d *declarations) signature(s *shape) string {
	signature := fmt.Appendln(nil, d.class[s], s.kind, s.scalar, s.values, s.expectsRest)
	if s.kind == object || s.kind == literals {
		signature = append(signature, s.name...)
	}
	for _, f := range s.fields {
		signature = fmt.Appendf(signature, " %q %t %t", f.key, f.required, f.zeroIsDistinct && !f.required)
	}
	for _, child := range s.children() {
		signature = fmt.Append(signature, " ", d.class[child])
	}
	return string(signature)
}

// nameOf returns the name that a shape is declared under. The first time, it adds the shape to those that are pending.
func (d *declarations) nameOf(s *shape) string {
	if d.names[d.class[s]] == "" {
		d.names[d.class[s]], d.pending = d.take(s.name, strings.TrimSuffix(s.name, s.role)+s.role), append(d.pending, s)
	}
	return d.names[d.class[s]]
}

// drain calls declare for each pending shape, which may add more.
func (d *declarations) drain(declare func(name string, s *shape)) {
	for ; len(d.pending) > 0; d.pending = d.pending[1:] {
		declare(d.nameOf(d.pending[0]), d.pending[0])
	}
}

// commentLines breaks a text into lines of a comment, in which nothing acts on a terminal or an editor.
func commentLines(text string) (lines []string) {
	const width = 96
	for paragraph := range strings.Lines(strings.TrimSpace(text)) {
		line := ""
		for w := range strings.FieldsSeq(paragraph) {
			if line != "" && len(line)+len(w) >= width {
				lines, line = append(lines, line), ""
			}
			line = strings.TrimPrefix(line+" "+display.Printable(w), " ")
		}
		lines = append(lines, line)
	}
	return lines
}

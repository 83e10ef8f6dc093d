package lint

import (
	"regexp"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// HeaderKeyword makes a client copy an argument into an HTTP header. Its rules are those of MCP 2026-07-28.
const HeaderKeyword = "x-mcp-header"

// A HeaderFault is a use of [HeaderKeyword] that MCP forbids.
type HeaderFault struct {
	Path string
	Code HeaderCode
}

// A HeaderCode says what kind of [HeaderFault] it is.
type HeaderCode uint8

// The faults of headers.
const (
	HeaderMisplaced HeaderCode = iota
	HeaderNotToken
	HeaderRepeated
	HeaderOnOther
	HeaderOnNullable
)

// Reason completes "the header ...", and gives the remedy.
func (c HeaderCode) Reason() string {
	return [...]string{
		HeaderMisplaced:  "is not reached through properties alone; move it to a plain property",
		HeaderNotToken:   "is not the name of an HTTP header; use letters, digits and hyphens",
		HeaderRepeated:   "names the same header as another; rename one",
		HeaderOnOther:    "is not on a string, an integer or a boolean; remove it",
		HeaderOnNullable: "is on a type that allows null; use a plain type",
	}[c]
}

var httpToken = regexp.MustCompile("^[-!#$%&'*+.^_`|~0-9A-Za-z]+$")

// Headers returns the faults of the headers in an input schema.
func Headers(root *jsontree.Value) (faults []HeaderFault) {
	seen := make(map[string]bool)
	isPlain := func(name string) bool { return slices.Contains([]string{"string", "integer", "boolean"}, name) }
	var visit func(s *jsontree.Value, path string, reached bool)
	visit = func(s *jsontree.Value, path string, reached bool) {
		if header := s.Get(HeaderKeyword); header != nil {
			add := func(code HeaderCode) { faults = append(faults, HeaderFault{path, code}) }
			name, types := strings.ToLower(header.Str()), s.NonNull().Types()
			types = slices.DeleteFunc(slices.Clone(types), func(name string) bool { return name == "null" })
			switch {
			case !reached || s == root:
				add(HeaderMisplaced)
			case len(types) != 1 || !isPlain(types[0]):
				add(HeaderOnOther)
			case !httpToken.MatchString(name):
				add(HeaderNotToken)
			case seen[name]:
				add(HeaderRepeated)
			case !isPlain(s.Get("type").Str()):
				add(HeaderOnNullable)
			}
			seen[name] = true
		}
		for child := range s.Children() {
			visit(child.Schema, child.Path(path), reached && child.Keyword == "properties")
		}
	}
	visit(root, "", true)
	return faults
}

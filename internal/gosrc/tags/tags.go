// Package tags reads and rewrites the struct tags that schema libraries use.
package tags

import (
	"regexp"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/support/spell"
)

// A Keyword is one comma-separated piece of a jsonschema tag: key=value, or a bare flag.
type Keyword struct {
	Key, Value string
	Flag       bool
}

// String spells the keyword as invopop's reflector wants it.
func (k Keyword) String() string {
	if k.Flag {
		return k.Key
	}
	return k.Key + "=" + strings.ReplaceAll(k.Value, ",", `\,`)
}

var (
	// Constraints lists the keywords that both tags and param directives take.
	Constraints = []string{
		"title", "default", "example", "enum", "const", "format", "pattern", "minLength", "maxLength",
		"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf",
		"minItems", "maxItems", "uniqueItems", "minProperties", "maxProperties", "readOnly", "writeOnly", "deprecated",
	}
	// Keywords lists all that a jsonschema tag takes.
	Keywords = slices.Concat(Constraints, []string{
		"description", "required", "nullable", "type", "anchor",
		"oneof_required", "anyof_required", "oneof_type", "anyof_type", "oneof_ref", "anyof_ref",
	})

	flags = []string{"required", "nullable", "-", "uniqueItems", "readOnly", "writeOnly", "deprecated"}
	// The values of these are free text, in which people forget to escape commas.
	prose = []string{"description", "title", "pattern", "default", "example"}

	word = regexp.MustCompile(`^[\w-]+$`)
)

// A Tag is a jsonschema tag, read as its author meant it.
type Tag struct {
	Keywords []Keyword // known and unknown alike
	Text     string    // free text, outside any keyword
	Cut      []string  // the keywords whose value holds an unescaped comma
	Spaced   []string  // the keywords that a space comes before
}

// Parse reads the value of a jsonschema tag, in any library's dialect.
func Parse(value string) Tag {
	pieces := split(value)
	if !slices.ContainsFunc(pieces, isKeyword) && !isAssignment(pieces[0]) {
		return Tag{Text: strings.TrimSpace(value)}
	}
	var tag Tag
	var text []string
	inText := false
	for _, piece := range pieces {
		trimmed := strings.TrimSpace(piece)
		last := len(tag.Keywords) - 1
		continues := !inText && last >= 0 && slices.Contains(prose, tag.Keywords[last].Key)
		switch {
		case trimmed == "":
		case isKeyword(piece) || isAssignment(piece) || isStrayFlag(piece) || isKeyword(trimmed) && (isAssignment(trimmed) || !continues && !inText),
			word.MatchString(piece) && !continues && !inText && last >= 0 && tag.Keywords[last].Key != "required":
			key, value, assigned := strings.Cut(trimmed, "=")
			tag.Keywords = append(tag.Keywords, Keyword{key, value, !assigned})
			if piece[0] != trimmed[0] {
				tag.Spaced = append(tag.Spaced, key)
			}
			inText = false
		case continues:
			tag.Keywords[last].Value += "," + piece
			tag.Cut = slices.Compact(append(tag.Cut, tag.Keywords[last].Key))
		default:
			text, inText = append(text, piece), true
		}
	}
	tag.Text = strings.TrimSpace(strings.Join(text, ","))
	return tag
}

// Description returns the tag's description, whether it is a keyword or free text.
func (t Tag) Description() string {
	for _, k := range slices.Backward(t.Keywords) {
		if k.Key == "description" {
			return k.Value
		}
	}
	return t.Text
}

// Has reports whether the tag sets the flag.
func (t Tag) Has(flag string) bool {
	return slices.ContainsFunc(t.Keywords, func(k Keyword) bool { return k.Key == flag && (k.Flag || k.Value == "true") })
}

// isStrayFlag recognizes a word that was meant as a flag, even after a description.
func isStrayFlag(piece string) bool {
	return piece == "omitempty" || piece == "optional" || word.MatchString(piece) && spell.Nearest(piece, []string{"required", "nullable"}) != ""
}

func isAssignment(piece string) bool {
	key, _, assigned := strings.Cut(piece, "=")
	return assigned && word.MatchString(key)
}

func isKeyword(piece string) bool {
	key, _, assigned := strings.Cut(piece, "=")
	return assigned && slices.Contains(Keywords, key) || slices.Contains(flags, piece)
}

// split cuts at commas, except those after a backslash.
func split(value string) []string {
	var pieces []string
	for piece := range strings.SplitSeq(value, ",") {
		if last := len(pieces) - 1; last >= 0 && strings.HasSuffix(pieces[last], `\`) {
			pieces[last] = strings.TrimSuffix(pieces[last], `\`) + "," + piece
		} else {
			pieces = append(pieces, piece)
		}
	}
	return pieces
}

// Extras reads the value of a jsonschema_extras tag.
func Extras(value string) []Keyword {
	var keywords []Keyword
	for _, piece := range split(value) {
		if key, value, assigned := strings.Cut(piece, "="); piece != "" {
			keywords = append(keywords, Keyword{key, value, !assigned})
		}
	}
	return keywords
}

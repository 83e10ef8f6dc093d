// Package retag rewrites a field's tag for the library that reads it.
//
// Every finding on a field offers the same rewrite, which mends all that it can.
// Drivers merge identical edits, so the fixes of different checks never collide.
package retag

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/gosrc/doctext"
	"github.com/toolvet/toolvet/internal/gosrc/tags"
	"github.com/toolvet/toolvet/internal/schema"
)

// DescriptionKeys returns those of a field's tags that hold a description, besides jsonschema.
// A tag that only spells the field's name, as mcp:"peer_id" does for PeerID, holds none.
func DescriptionKeys(f *schema.Field) []string {
	return slices.DeleteFunc([]string{"jsonschema_description", "description", "mcp", "desc"}, func(key string) bool {
		text := f.Tag.Get(key)
		return text == "" || key == "mcp" && strings.EqualFold(strings.ReplaceAll(text, "_", ""), f.Var.Name())
	})
}

// A use is how the tools of a package use a field.
type use struct {
	field   *schema.Field
	reads   schema.TagRules
	input   bool
	marked  bool // a marked function uses it, whatever else does
	clashes bool // two libraries read it, so no tag is right for both
}

// Fixes holds the fixes for the fields of one package.
type Fixes struct {
	uses   map[*types.Var]*use
	pinned func() map[*ast.Field]bool
}

// For prepares the fixes for the fields that the entries use.
func For(pass *analysis.Pass, entries []*entry.Entry) Fixes {
	uses := make(map[*types.Var]*use)
	for _, e := range entries {
		for _, result := range e.Results() {
			reads := result.Reads
			for _, f := range result.Fields {
				u := uses[f.Var.Origin()]
				switch {
				case u == nil:
					u = &use{field: f, reads: reads}
					uses[f.Var.Origin()] = u
				case u.reads.Comments:
					u.field, u.reads = f, reads
				case !reads.Comments && reads != u.reads:
					u.clashes = true
				}
				u.input, u.marked = u.input || result.Direction == schema.Input, u.marked || reads.Comments
			}
		}
	}
	return Fixes{uses, sync.OnceValue(func() map[*ast.Field]bool { return pinnedFields(pass) })}
}

// Attach gives a finding about a field the fix for that field, if there is one.
func (fixes Fixes) Attach(f finding.Finding) finding.Finding {
	if field := f.Field(); field != nil && field.Syntax != nil && !fixes.pinned()[field.Syntax] {
		f.Fix = fixes.uses[field.Var.Origin()].fix()
	}
	return f
}

// AttachToTags gives a fix to each of the findings whose fault lies in a tag.
func (fixes Fixes) AttachToTags(findings []finding.Finding) []finding.Finding {
	for i, f := range findings {
		if f.InTag {
			findings[i] = fixes.Attach(f)
		}
	}
	return findings
}

func (u *use) fix() *analysis.SuggestedFix {
	if u == nil || u.clashes || !u.field.Editable || u.field.IsParam() || len(u.field.Syntax.Names) > 1 {
		return nil
	}
	pairs, whole := tags.ParsePairs(u.field.Tag)
	rewritten, ok := u.rewrite(pairs)
	if !whole || !ok || slices.Equal(pairs, rewritten) {
		return nil
	}
	const message = "Rewrite the tag for the library that reads it"
	literal := "`" + rewritten.String() + "`"
	if tag := u.field.Syntax.Tag; tag != nil {
		return finding.Replace(message, tag.Pos(), tag.End(), literal)
	}
	return finding.Replace(message, u.field.Syntax.Type.End(), u.field.Syntax.Type.End(), " "+literal)
}

// rewrite returns the tag that says what the old one was meant to, and whether that is certain.
func (u *use) rewrite(pairs tags.Pairs) (tags.Pairs, bool) {
	for _, pair := range pairs {
		if pair.Broken || pair.Key == "jsonschema" {
			pairs = pairs.With(pair.Key, pair.Value) // this also removes an empty one
		}
	}
	tag := tags.Parse(pairs.Get("jsonschema"))
	if slices.Contains(tag.Cut, "default") || slices.Contains(tag.Cut, "example") || tag.Has("-") && !u.reads.Literally {
		return nil, false // the comma may be part of the value, or may separate two
	}
	var keywords []tags.Keyword
	for _, k := range tag.Keywords {
		if i := slices.IndexFunc(tags.Keywords, func(known string) bool { return strings.EqualFold(known, k.Key) }); i >= 0 {
			k.Key = tags.Keywords[i]
		}
		if k.Key != "description" {
			keywords = append(keywords, k)
		}
	}
	if values := pairs.Get("enum"); values != "" && u.reads.EnumKeyword && !slices.ContainsFunc(keywords, isEnum) {
		for value := range strings.SplitSeq(values, ",") {
			keywords = append(keywords, tags.Keyword{Key: "enum", Value: strings.TrimSpace(value)})
		}
	}

	// A description that is served from a tag of its own stays there.
	description := tag.Description()
	if tag.Text != "" && tag.Text != description {
		return nil, false // there are two
	}
	for _, key := range DescriptionKeys(u.field) {
		if description == "" && u.field.Description == "" || description == "" && u.reads.OnlyText() && pairs.Get(key) != "" {
			description = tags.Parse(pairs.Get(key)).Description() // that tag stays, since another library may read it
		}
	}
	if comment := doctext.Description(u.field.Doc); description == "" && u.field.Description == "" && u.input && !doctext.IsPlaceholder(comment) {
		description = comment
	}
	if u.marked && keywords != nil && !u.reads.Keywords {
		return nil, false // in words, they would no longer bind the marked function
	}

	switch {
	case u.reads.OnlyText():
		text, ok := u.inWords(description, keywords)
		return pairs.With("jsonschema", text), ok && !schema.KeywordTag.MatchString(text)
	case u.reads.OwnTags:
		return u.inOwnTags(pairs, description, keywords)
	case u.reads.Text:
		return u.asTextWithEnums(pairs, description, keywords)
	}
	if description != "" {
		at := max(0, slices.IndexFunc(tag.Keywords, func(k tags.Keyword) bool { return k.Key == "description" }))
		if tag.Text != "" || len(tag.Keywords) == len(keywords) {
			at = len(keywords)
		}
		keywords = slices.Insert(keywords, min(at, len(keywords)), tags.Keyword{Key: "description", Value: description})
	}
	return pairs.With("jsonschema", join(keywords)), !strings.HasSuffix(description, `\`)
}

func isEnum(k tags.Keyword) bool { return k.Key == "enum" }

func join(keywords []tags.Keyword) string {
	pieces := make([]string, len(keywords))
	for i, k := range keywords {
		pieces[i] = k.String()
	}
	return strings.Join(pieces, ",")
}

// enumValues separates the values of an enum from the other keywords.
func enumValues(keywords []tags.Keyword) (values []string, rest []tags.Keyword) {
	for _, k := range keywords {
		if isEnum(k) {
			values = append(values, k.Value)
		} else {
			rest = append(rest, k)
		}
	}
	return values, rest
}

// inWords adds to a description the keywords that the library cannot read, so
// that the model still learns of them. It reports whether all their meaning is kept.
func (u *use) inWords(description string, keywords []tags.Keyword) (string, bool) {
	values, keywords := enumValues(keywords)
	var notes []string
	if values != nil {
		notes = append(notes, "one of: "+strings.Join(values, ", "))
	}
	for _, k := range keywords {
		switch {
		case k.Key == "required" || k.Key == "optional" || k.Key == "omitempty":
			if (k.Key == "required") != u.field.Required {
				return "", false // the json tag says otherwise, and only the author knows which is meant
			}
		case !slices.Contains(tags.Constraints, k.Key):
			return "", false
		case k.Flag:
			notes = append(notes, k.Key)
		default:
			notes = append(notes, k.Key+": "+k.Value)
		}
	}
	if notes == nil {
		return description, true
	}
	return fmt.Sprintf("%s (%s)", description, strings.Join(notes, "; ")), description != ""
}

func (u *use) inOwnTags(pairs tags.Pairs, description string, keywords []tags.Keyword) (tags.Pairs, bool) {
	values, keywords := enumValues(keywords)
	text, ok := u.inWords(cmp.Or(pairs.Get("description"), description), keywords)
	if values != nil && pairs.Get("enum") == "" {
		pairs = pairs.With("enum", strings.Join(values, ","))
	}
	return pairs.With("jsonschema", "").With("description", text), ok && !strings.Contains(strings.Join(values, ""), ",")
}

func (u *use) asTextWithEnums(pairs tags.Pairs, description string, keywords []tags.Keyword) (tags.Pairs, bool) {
	values, keywords := enumValues(keywords)
	own := pairs.Get("jsonschema_description")
	text, ok := u.inWords(cmp.Or(own, description), keywords)
	if values == nil && own == "" && !strings.Contains(text, "=") {
		return pairs.With("jsonschema", text), ok
	}
	var enums []tags.Keyword
	for _, value := range values {
		enums = append(enums, tags.Keyword{Key: "enum", Value: value})
	}
	return pairs.With("jsonschema", join(enums)).With("jsonschema_description", text), ok && !strings.Contains(strings.Join(values, ""), ",")
}

// HasStrayDescription reports whether a field has one of the [DescriptionKeys] in its tag.
func HasStrayDescription(f *schema.Field) bool {
	return len(DescriptionKeys(f)) > 0
}

// Package finding defines what a check finds, and turns its findings into reports for a driver.
//
// A check makes a [Finding] with [About] or a similar function, and refines it with methods that each return a changed
// copy:
//
//	finding.About(r, e, "panics on an empty list").At(spot).As(rule.Warning)
//
// A [Sieve] then drops the findings that are under an ignore directive or in generated code, merges those about the
// same fault, and makes a [Report] of each that is left.
package finding

import (
	"cmp"
	"fmt"
	"go/token"
	"strconv"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/gosrc/source"
	"github.com/toolvet/toolvet/internal/schema"
)

// A Finding is one thing that is wrong.
type Finding struct {
	Rule *rule.Rule
	// Level is the rule's level, unless [Finding.As] has given another.
	Level rule.Level
	// Pos is in the package under analysis, as near to the fault as can be. It may be invalid if Place is set.
	Pos token.Pos
	// Place is where the fault is, if that may be in another package.
	Place   entry.Place
	Message string
	// Subject names the part of the entry that is at fault, as in `argument "id"`. A baseline tells findings apart by it.
	Subject string
	// Evidence shows the fault, if it is about a call.
	Evidence Evidence
	Fix      *analysis.SuggestedFix
	// Fatal says that the fault would make a marked entry wrong in the document, so that nothing may be exported. The
	// finding is then an error, whatever Level says.
	Fatal bool
	// InTag says that the fault is in a struct field, and that rewriting the field's tag may fix it.
	InTag bool
	// IfUncalled says that the finding holds only if no command calls the entry's root. A pass cannot know that, so a
	// driver that sees the whole module decides.
	IfUncalled bool
	// CannotBeIgnored says that no ignore directive applies, because the finding is about one.
	CannotBeIgnored bool

	// entry is the entry that the finding is about, or nil. [Finding.For] sets it.
	entry *entry.Entry
	// others has further entries that share the fault. [Finding.AlsoAbout] sets it.
	others []*entry.Entry
	// field is the struct field that the finding is about, or nil. [AboutField] sets it.
	field *schema.Field
	// sharedText is the message without the entry's label. [AboutField] and [AboutProperty] set it, so that a fault in a
	// field or a property that several entries share is reported once.
	sharedText string
	// mergeKey is the key by which [Finding.Once] merges findings, or "".
	mergeKey string
	// isRevisable is set by [Finding.Revisable].
	isRevisable bool
	// placeSuffix is a suffix that tells where the fault is. It is appended to the message if the diagnostic cannot be
	// put at Place, as when that is in another module.
	placeSuffix string
}

// New returns a finding that is about no entry.
func New(r *rule.Rule, pos token.Pos, format string, args ...any) Finding {
	return Finding{Rule: r, Level: r.Level, Pos: pos, Message: fmt.Sprintf(format, args...)}
}

// About returns a finding on an entry as a whole. The text continues a sentence that starts with the entry.
func About(r *rule.Rule, e *entry.Entry, format string, args ...any) Finding {
	return New(r, e.Pos, "%s %s", e.Label(), fmt.Sprintf(format, args...)).For(e)
}

// AboutArgument is like [About], for a finding whose subject is one argument.
func AboutArgument(r *rule.Rule, e *entry.Entry, key, format string, args ...any) Finding {
	return About(r, e, format, args...).On(strconv.Quote(key))
}

// AboutField returns a finding on a field of an entry's input or output. It is
// placed at the field, or at the entry if the field is not the user's to edit.
func AboutField(r *rule.Rule, e *entry.Entry, f *schema.Field, format string, args ...any) Finding {
	text := fmt.Sprintf(format, args...)
	finding := New(r, e.Pos, "%s: %s %s", e.Label(), f.Label(), text).For(e).On(f.Label())
	finding.field, finding.sharedText = f, text
	switch {
	case !f.Editable:
	case f.Syntax != nil:
		finding.Pos, finding.Place = f.Var.Pos(), entry.Place{}
	case f.Place.Package != "":
		finding.Place, finding.placeSuffix = f.Place, "; it is declared in "+f.Place.Package
	}
	return finding
}

// AboutProperty returns a finding on a property of an entry's handwritten input schema, or on its root.
func AboutProperty(r *rule.Rule, e *entry.Entry, path, text string) Finding {
	if path == "" {
		return About(r, e, "has an input schema that %s", text)
	}
	f := New(r, e.Pos, "%s: property %s %s", e.Label(), path, text).For(e).On("property " + path)
	if at := e.PropertySpots[path]; at.Place.Package != "" {
		f.Pos, f.Place, f.sharedText = cmp.Or(at.Pos, f.Pos), at.Place, path+" "+text
	}
	return f
}

// AboutPath returns a finding on the part of an entry's input or output at a path, such as "filter.tags[]", or on the
// entry if the path is "". It is placed at the field or the option that declares the part, if that is known.
func AboutPath(r *rule.Rule, e *entry.Entry, direction schema.Direction, path, text string) Finding {
	result := e.Input
	if direction == schema.Output {
		result = e.Output
	}
	switch f := result.FieldAt(path); {
	case f != nil && f.Editable:
		return AboutField(r, e, f, "%s", text)
	case path == "":
		return About(r, e, "%s", text)
	case direction == schema.Input:
		return AboutProperty(r, e, path, text)
	}
	return About(r, e, "has the output property %s, which %s", path, text).On("property " + path)
}

// For returns a copy of the finding that is about the entry e, and is positioned at that entry.
func (f Finding) For(e *entry.Entry) Finding {
	f.entry, f.Pos, f.Place = e, e.Pos, e.Place()
	return f
}

// AlsoAbout returns a copy of the finding that is also about some other entries, which share the fault.
func (f Finding) AlsoAbout(others ...*entry.Entry) Finding {
	f.others = others
	return f
}

// On returns the finding with the given subject.
func (f Finding) On(subject string) Finding {
	f.Subject = subject
	return f
}

// As returns the finding with another level than its rule's.
func (f Finding) As(level rule.Level) Finding {
	f.Level = level
	return f
}

// AtMost returns the finding with a level no higher than the given one.
func (f Finding) AtMost(level rule.Level) Finding { return f.As(min(f.Level, level)) }

// At returns a copy of the finding that is positioned at a spot. Where the spot has no position or no place, the
// finding keeps its own.
func (f Finding) At(spot entry.Spot) Finding {
	f.Pos = cmp.Or(spot.Pos, f.Pos)
	if spot.Place.Package != "" {
		f.Place, f.placeSuffix = spot.Place, " (at "+spot.Place.String()+")"
	}
	return f
}

// ShownBy returns the finding with its evidence.
func (f Finding) ShownBy(evidence Evidence) Finding {
	f.Evidence = evidence
	return f
}

// Once returns a copy of the finding with a key for merging. All findings of one rule that have the same cause become
// one report, wherever in the package they are.
func (f Finding) Once(cause string) Finding {
	f.mergeKey = f.Rule.Name + " " + cause
	return f
}

// Revisable returns a copy of the finding that an importing command may overrule. It is for findings about what a
// handler does. A command that serves the handler knows its server and middleware, so it judges the handler again, and
// its verdict replaces this one. Revisable has no effect on a note, which is not worth the work.
func (f Finding) Revisable() Finding {
	f.isRevisable = f.Level > rule.Note
	return f
}

// IsAbout reports whether the finding is about the given entry, or another account of it.
func (f Finding) IsAbout(e *entry.Entry) bool { return f.entry != nil && f.entry.Key == e.Key }

// Field returns the field that the finding is about, or nil.
func (f Finding) Field() *schema.Field { return f.field }

// Replace returns a fix that replaces a span of source.
func Replace(message string, start, end token.Pos, text string) *analysis.SuggestedFix {
	return &analysis.SuggestedFix{Message: message, TextEdits: []analysis.TextEdit{{Pos: start, End: end, NewText: []byte(text)}}}
}

// InTest reports whether the finding is in a test file, or about an entry that is.
func (f Finding) InTest(fset *token.FileSet) bool {
	return source.InTest(fset, f.Pos) || f.entry != nil && f.entry.InTest
}

// Package finding reports what the checks find, and keeps quiet where it should:
// under an ignore directive, in generated code, and about a field already reported.
package finding

import (
	"cmp"
	"fmt"
	"go/token"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/gosrc/source"
	"github.com/toolvet/toolvet/internal/schema"
)

// A Finding is one thing that is wrong.
type Finding struct {
	// Pos is in the package under analysis, as near to the fault as can be. It may be invalid if Place is set.
	Pos token.Pos
	// Place is where the fault is, if that may be in another package.
	Place   entry.Place
	Message string
	Level   Level
	Fix     *analysis.SuggestedFix
	// Fatal says that a marked entry would be wrong, so that nothing may be exported. It is an error, whatever Level says.
	Fatal bool
	// InTag says that rewriting the field's tag may mend it.
	InTag bool
	// Unsilenced says that no ignore directive applies, because the finding is about one.
	Unsilenced bool

	entry *entry.Entry
	field *schema.Field
	same  string // findings about one field that agree on this are one finding
	cause string // see [Finding.Once]
	// elsewhere ends the message if the finding cannot be put at its Place.
	elsewhere string
}

// About returns a finding on an entry as a whole. The text continues a sentence that starts with the entry.
func About(e *entry.Entry, format string, args ...any) Finding {
	return Finding{Pos: e.Pos, Place: e.Place(), Message: e.Label() + " " + fmt.Sprintf(format, args...), entry: e}
}

// AboutField returns a finding on a field of an entry's input or output. It is
// placed at the field, or at the entry if the field is not the user's to edit.
func AboutField(e *entry.Entry, f *schema.Field, format string, args ...any) Finding {
	text := fmt.Sprintf(format, args...)
	finding := Finding{Pos: e.Pos, Place: e.Place(), Message: e.Label() + ": " + f.Label() + " " + text, entry: e, field: f, same: text}
	switch {
	case !f.Editable:
	case f.Syntax != nil:
		finding.Pos, finding.Place = f.Var.Pos(), entry.Place{}
	case f.Place.Package != "":
		finding.Place, finding.elsewhere = f.Place, "; it is declared in "+f.Place.Package
	}
	return finding
}

// AboutProperty returns a finding on a property of an entry's handwritten input schema, or on its root.
func AboutProperty(e *entry.Entry, path, text string) Finding {
	if path == "" {
		return About(e, "has an input schema that %s", text)
	}
	f := Finding{Pos: e.Pos, Place: e.Place(), Message: e.Label() + ": property " + path + " " + text, entry: e}
	if at := e.Properties[path]; at.Place.Package != "" {
		f.Pos, f.Place, f.same = cmp.Or(at.Pos, f.Pos), at.Place, path+" "+text
	}
	return f
}

// AboutPath returns a finding on the part of an entry's input or output at a path, such as "filter.tags[]", or on the entry if that is "".
// It is placed at the field or the option that declares the part, if that is in sight.
func AboutPath(e *entry.Entry, direction schema.Direction, path, text string) Finding {
	result := e.Input
	if direction == schema.Output {
		result = e.Output
	}
	switch f := result.FieldAt(path); {
	case f != nil && f.Editable:
		return AboutField(e, f, "%s", text)
	case path == "":
		return About(e, "%s", text)
	case direction == schema.Input:
		return AboutProperty(e, path, text)
	}
	return About(e, "has the output property %s, which %s", path, text)
}

// As returns the finding with another level.
func (f Finding) As(level Level) Finding {
	f.Level = level
	return f
}

// At returns the finding at a spot, if that is one.
func (f Finding) At(spot entry.Spot) Finding {
	f.Pos = cmp.Or(spot.Pos, f.Pos)
	if spot.Place.Package != "" {
		f.Place, f.elsewhere = spot.Place, " (at "+spot.Place.String()+")"
	}
	return f
}

// Once returns a finding that is reported once for all those that have the same cause, wherever they are.
func (f Finding) Once(cause string) Finding {
	f.cause = cause
	return f
}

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

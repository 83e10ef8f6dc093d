package sample

import (
	"context"
	"fmt"
	"io/fs"
	"strings"

	"github.com/toolvet/toolvet/registry"
)

// A Library has prompts and resources.
type Library struct{}

// NewLibrary lets toolvet serve make one.
func NewLibrary() Library { return Library{} }

// Mood is how a review sounds.
type Mood string

// The moods.
const (
	Kind  Mood = "kind"
	Keen  Mood = "keen"
	Harsh Mood = "harsh"
)

// Review asks for a review.
//
//toolvet:prompt name=review
//toolvet:param stars "how good the book is" maximum=5
//toolvet:param mood default=kind
func (Library) Review(stars int, mood Mood) string {
	if stars == 0 {
		panic("a secret")
	}
	return fmt.Sprintf("Give %d stars, and be %s.", stars, mood)
}

// Cover shows a cover to the model.
//
//toolvet:prompt name=cover
func (Library) Cover() []registry.Message {
	return []registry.Message{{Text: "Look.", Blob: &registry.Blob{MIMEType: "image/png", Data: []byte("png")}}, {Role: "assistant", Text: "I see."}}
}

// Rules are what members agree to.
//
//toolvet:resource uri=library://rules mime=text/markdown
func (Library) Rules() string { return "# Rules" }

// Scan is a picture of a page.
//
//toolvet:resource uri=library://scans/{+path}
//toolvet:param path "where it is kept"
func (Library) Scan(path string) []byte { return []byte(path) }

// Pages lists some pages of a book.
//
//toolvet:resource uri=library://books/{id}{?first,mood}
//toolvet:param id "the book's number"
//toolvet:param first "where to start" default=1
//toolvet:param mood optional
func (Library) Pages(id, first int, mood Mood) ([]any, error) {
	if id != 7 {
		return nil, fmt.Errorf("book %d: %w", id, fs.ErrNotExist)
	}
	return []any{first, mood}, nil
}

// A Drawer has resources whose variables are lists, parts of a name, or paths.
type Drawer struct{}

// NewDrawer lets toolvet serve make one.
func NewDrawer() Drawer { return Drawer{} }

// Tagged repeats its variables.
//
//toolvet:resource uri=drawer://tagged/{name}{.ext}{?tags,pages}{#part}
//toolvet:param name "the file's stem"
//toolvet:param ext "its kind" optional
//toolvet:param tags "what it is about" optional
//toolvet:param pages "which to read" optional
//toolvet:param part "a heading" optional
func (Drawer) Tagged(name, ext string, tags []string, pages []int, part string) string {
	return fmt.Sprintf("%q %q %q %v %q", name, ext, tags, pages, part)
}

// Letter gives the text of a letter, which may be in an old encoding.
//
//toolvet:resource uri=drawer://letters/{+text}
//toolvet:param text "what it says"
func (Drawer) Letter(text string) string { return strings.ReplaceAll(text, "~", "\xe9") }

// Diary is read only with its owner's consent.
//
//toolvet:resource uri=drawer://diary
func (Drawer) Diary(ctx context.Context) (string, error) {
	return "Dear diary.", registry.Confirm(ctx, "Open the diary?")
}

// Quote quotes the diary.
//
//toolvet:prompt name=quote
func (d Drawer) Quote(ctx context.Context) (string, error) { return d.Diary(ctx) }

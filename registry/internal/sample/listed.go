package sample

import (
	"fmt"
	"io/fs"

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

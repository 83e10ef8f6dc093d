package ir_test

import (
	"bytes"
	"testing"

	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/eval/library"
	"github.com/toolvet/toolvet/internal/eval/lower"
	"github.com/toolvet/toolvet/internal/gosrc/srctest"
	"github.com/toolvet/toolvet/internal/support/bounds"
)

const source = `package p
type list[T any] struct { head T; tail *list[T] }
func (l *list[T]) each(f func(T)) { for ; l != nil; l = l.tail { f(l.head) } }
var words = &list[string]{"a", &list[string]{head: "b"}}
func Join() (text string) {
	defer func() { text += "." }()
	words.each(func(word string) { text += word })
	return text
}`

// TestWire finds that a unit runs as before once a fact has carried it, and that the same code gives the same bytes, as go vet's cache needs.
func TestWire(t *testing.T) {
	encode := func() []byte {
		data, err := lower.Unit(srctest.Pass(t, source), lower.Options{}).GobEncode()
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	data, unit := encode(), new(ir.Unit)
	if err := unit.GobDecode(data); err != nil || !bytes.Equal(data, encode()) {
		t.Fatalf("the encodings differ, or %v", err)
	}
	join, got := unit.Func("example.com/p.Join"), ""
	eval.NewProgram(library.New().Model(), []*ir.Unit{unit}, true).Start().Run(join, bounds.Root, nil, func(result eval.Value) { got, _ = eval.Text(result) })
	if line, _ := join.Position(join.Pos); got != "ab." || line != 5 {
		t.Errorf("got %q, from line %d", got, line)
	}
}

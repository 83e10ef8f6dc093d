package eval

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/support/bounds"
)

// This file keeps the constant parts of the strings that an observed call puts together from known and unknown parts.
//
//	address := c.base + "/shelves/" + label
//
// That value is unknown, but it has a text: "/shelves/" between two holes. A hole is a run of digits that stands for
// one unknown value. Digits pass unchanged through escapes, changes of case and parsers, so the real functions of the
// standard library can be run on such a text, and the holes can be found again in the result.

// A hole is these digits, with its number between them.
const (
	holeStart  = "730918"
	holeEnd    = "46"
	holeDigits = 5
	holeLength = len(holeStart) + holeDigits + len(holeEnd)
)

// holes has the unknown values that an observed call has put into texts.
type holes struct {
	holeValues []*Unknown // by number
	holeOf     map[identity]int
}

// An identity is the same for all reads of one field of one unknown struct.
type identity struct {
	root   *Unknown
	fields string
}

// textInfo is what an unknown value has to do with texts. Few have anything.
type textInfo struct {
	// texts has each text that it may have.
	texts []string
	// identity is set if it is a copy, or a field, of another unknown value.
	identity identity
}

func (u *Unknown) identity() identity {
	if u.text != nil && u.text.identity.root != nil {
		return u.text.identity
	}
	return identity{root: u}
}

// CopyOf makes a new unknown value stand for the same text as v, of which it is a copy in another form.
func (m *Machine) CopyOf(u *Unknown, v Value) *Unknown {
	if m.observer == nil {
		return u
	}
	if original, ok := v.(*Unknown); ok {
		u.text = &textInfo{texts: original.Texts(), identity: original.identity()}
		u.Note, u.IsProbe, u.IsLength = original.Note, original.IsProbe, original.IsLength
	}
	return u
}

// fieldOfUnknown returns a field of an unknown struct.
func (m *Machine) fieldOfUnknown(v Value, name string) *Unknown {
	u := m.Derived(v)
	if owner, ok := v.(*Unknown); ok && m.observer != nil {
		id := owner.identity()
		u.text = &textInfo{identity: identity{id.root, id.fields + "." + name}}
	}
	return u
}

// Texts returns each text that an unknown string may have, or nil if no part of it is known.
func (u *Unknown) Texts() []string {
	if u.text == nil {
		return nil
	}
	return u.text.texts
}

// SetTexts gives a new unknown string its texts. If there are too many, it keeps only what they start with.
func (m *Machine) SetTexts(u *Unknown, texts ...string) *Unknown {
	texts = slices.Compact(slices.Sorted(slices.Values(texts)))
	m.steps += len(texts)
	isTooLong := slices.ContainsFunc(texts, func(text string) bool { return len(text) > bounds.TextBytes.Limit })
	if len(texts) > bounds.Texts.Limit || isTooLong {
		texts = []string{m.continued(commonPrefix(texts[0], texts[len(texts)-1]), u)}
	}
	u.text = &textInfo{texts: texts}
	return u
}

// continued returns a text that goes on in a way which is not kept. That rest has the marks of u.
func (m *Machine) continued(start string, u *Unknown) string {
	start = start[:min(len(start), bounds.TextBytes.Limit/2)]
	// The start may end in the middle of a hole.
	digits := len(strings.TrimRight(start, "0123456789"))
	for isHoleAt(start, digits) {
		digits += holeLength
	}
	rest := m.Unknown("text that is put together in too many ways")
	rest.Marks, rest.Why.Kind = u.Marks, Truncated
	return start[:digits] + m.Hole(rest)
}

func commonPrefix(a, b string) string {
	i := 0
	for i < len(a) && i < len(b) && a[i] == b[i] {
		i++
	}
	return a[:i]
}

// Hole returns the digits that stand for an unknown value in a text.
func (m *Machine) Hole(u *Unknown) string {
	if m.holeOf == nil {
		m.holeOf = make(map[identity]int)
	}
	number, known := m.holeOf[u.identity()]
	if !known {
		number = len(m.holeValues)
		m.holeOf[u.identity()], m.holeValues = number, append(m.holeValues, u)
	}
	return fmt.Sprintf("%s%0*d%s", holeStart, holeDigits, number, holeEnd)
}

func isHoleAt(text string, i int) bool {
	return len(text) >= i+holeLength && strings.HasPrefix(text[i:], holeStart) && strings.HasSuffix(text[:i+holeLength], holeEnd)
}

// HasHole reports whether a text has a hole.
func HasHole(text string) bool { return strings.Contains(text, holeStart) }

// StartsWithHole reports whether a text starts with a hole.
func StartsWithHole(text string) bool { return isHoleAt(text, 0) }

// Pieces yields the pieces of a text in order: constant text with nil, and each hole with the value that it stands for.
func (m *Machine) Pieces(text string) iter.Seq2[string, *Unknown] {
	return func(yield func(string, *Unknown) bool) {
		done := 0
		for i := 0; i < len(text); i++ {
			if !isHoleAt(text, i) {
				continue
			}
			number, err := strconv.Atoi(text[i+len(holeStart):][:holeDigits])
			if err != nil || number >= len(m.holeValues) {
				continue
			}
			if done < i && !yield(text[done:i], nil) || !yield(text[i:i+holeLength], m.holeValues[number]) {
				return
			}
			done = i + holeLength
			i = done - 1
		}
		if done < len(text) {
			yield(text[done:], nil)
		}
	}
}

// TextsOf returns each text that a string may have on the current path. One that is wholly unknown is a hole.
func (m *Machine) TextsOf(v Value) (texts []string) {
	for _, v := range m.Alternatives(m.Generalized(v)) {
		u, _ := v.(*Unknown)
		switch c := AsConst(v); {
		case c != nil:
			texts = append(texts, c.Text)
		case u == nil:
			texts = append(texts, m.Hole(m.Computed(v)))
		case u.Texts() == nil:
			texts = append(texts, m.Hole(u))
		default:
			texts = append(texts, u.Texts()...)
		}
	}
	return texts
}

// Generalized returns one unknown value for a choice between that and constants, as an argument with a default is.
// The unknown value may be any of those constants anyway, and a text with many such parts would have too many forms.
func (m *Machine) Generalized(v Value) Value {
	v = m.Resolve(v)
	choice, isChoice := v.(*Choice)
	if !isChoice || m.observer == nil {
		return v
	}
	var first *Unknown
	for _, leaf := range m.Alternatives(choice) {
		u, isUnknown := leaf.(*Unknown)
		switch {
		case AsConst(leaf) != nil && !m.isConcrete:
		case !isUnknown || u.Texts() != nil:
			return v
		case first == nil:
			first = u
		}
	}
	if first == nil {
		return v
	}
	return m.CopyOf(m.Computed(choice), first)
}

// concatenated gives the unknown sum of two strings its texts.
func (m *Machine) concatenated(sum *Unknown, x, y Value) *Unknown {
	var texts []string
	right := m.TextsOf(y)
	for _, left := range m.TextsOf(x) {
		for _, right := range right {
			texts = append(texts, left+right)
		}
	}
	return m.SetTexts(sum, texts...)
}

// mergeTexts gives the value that stands for several unknown ones the texts of all.
func (m *Machine) mergeTexts(merged *Unknown, unknowns []Value) {
	if len(unknowns) == 1 {
		m.CopyOf(merged, unknowns[0])
		return
	}
	if slices.ContainsFunc(unknowns, func(v Value) bool { return v.(*Unknown).Texts() != nil }) {
		var texts []string
		for _, v := range unknowns {
			texts = append(texts, m.TextsOf(v)...)
		}
		m.SetTexts(merged, texts...)
	}
}

// keepPrefix gives the placeholder of a string that a loop appends to the text that it had before the loop.
func (m *Machine) keepPrefix(placeholder *Unknown, old, now Value) {
	hasText := func(v Value) bool {
		u, isUnknown := v.(*Unknown)
		return isUnknown && u.Texts() != nil || !isUnknown && AsConst(v) != nil && AsConst(v).Kind == ir.String
	}
	if m.observer == nil || !slices.ContainsFunc(m.Alternatives(old), hasText) {
		return
	}
	texts := slices.Sorted(slices.Values(slices.Concat(m.TextsOf(old), m.TextsOf(now))))
	m.SetTexts(placeholder, m.continued(commonPrefix(texts[0], texts[len(texts)-1]), placeholder))
}

// IsProbe reports whether a value is the partly known text that a particular call has made of one of its arguments.
//
// Tests of such a text are decided by its holes' digits, as if those were the settings that they stand for. That
// is right for a guard such as strings.HasPrefix(filepath.Join(dir, name), dir), whatever dir is.
func (m *Machine) IsProbe(v Value) bool {
	u, ok := v.(*Unknown)
	return ok && m.isConcrete && len(u.Texts()) == 1 && u.IsProbe
}

// HoldsProbe reports whether a value is such a text, or is a marked constant that would make one.
func (m *Machine) HoldsProbe(v Value) bool {
	c, isConstant := v.(*Const)
	return isConstant && c.marks != nil || m.IsProbe(v)
}

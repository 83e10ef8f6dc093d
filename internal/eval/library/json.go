package library

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// JSON does for the machine's values what encoding/json does for real ones.
//
// Its trees are shared, so they must be cloned before they are changed.
type JSON struct {
	// Encoders and Decoders stand in for the methods of types whose code is not read. They go by qualified name.
	Encoders map[string]func(e *Encoder, t *ir.Type, v eval.Value) *jsontree.Value
	Decoders map[string]func(d *Decoder, t *ir.Type, tree *jsontree.Value) eval.Value
	// Sites has, for an object, the place in the source that best stands for it.
	Sites map[*jsontree.Value]eval.Site
	// Notes has what a framework has said of an object. A note stays with it through decoding and encoding.
	Notes map[*jsontree.Value]any

	members  map[*ir.Type][]Member
	origins  map[*eval.Origin]any
	fromMaps map[*jsontree.Value]bool   // their keys are in the order of insertion, and real JSON has them sorted
	invalid  map[*jsontree.Value]string // the text that each string was made from, if that is not UTF-8
}

func newJSON() *JSON {
	return &JSON{
		Encoders: make(map[string]func(*Encoder, *ir.Type, eval.Value) *jsontree.Value),
		Decoders: make(map[string]func(*Decoder, *ir.Type, *jsontree.Value) eval.Value),
		Sites:    make(map[*jsontree.Value]eval.Site), Notes: make(map[*jsontree.Value]any),
		members: make(map[*ir.Type][]Member), origins: make(map[*eval.Origin]any), fromMaps: make(map[*jsontree.Value]bool),
		invalid: make(map[*jsontree.Value]string),
	}
}

// Encoded is the JSON of a value, as far as it is known.
type Encoded struct {
	// Tree lacks the members that are not known. It is nil if nothing is.
	Tree *jsontree.Value
	// Remarks say what is special about its parts.
	Remarks []Remark
}

// A Remark is about one part of some JSON. One of the fields after Path is set.
type Remark struct {
	// Path holds the keys that lead to the part.
	Path []string
	// Why says that the part is not known, or not wholly.
	Why *eval.Why
	// Defaulted says that it holds text which the program may replace at run time.
	Defaulted bool
	// Reordered says that its keys, or the members of a set, are not in the order of the real text.
	Reordered bool
	// Fault says that encoding it fails.
	Fault error
}

// Complete reports whether encoding succeeds, with a result that is known.
func (e *Encoded) Complete() bool {
	return !slices.ContainsFunc(e.Remarks, func(r Remark) bool { return r.Why != nil || r.Fault != nil })
}

// Defaulted reports whether any part holds text that the program may replace at run time.
func (e *Encoded) Defaulted() bool {
	return slices.ContainsFunc(e.Remarks, func(r Remark) bool { return r.Defaulted })
}

// Part returns the JSON under a key.
func (e *Encoded) Part(key string) *Encoded {
	part := &Encoded{Tree: e.Tree.Get(key)}
	for _, r := range e.Remarks {
		if len(r.Path) == 0 || r.Path[0] == key {
			r.Path = r.Path[min(1, len(r.Path)):]
			part.Remarks = append(part.Remarks, r)
		}
	}
	return part
}

// partial watches the unknown value that stands for JSON of which a part is known.
type partial struct {
	Encoded

	json *JSON
}

// Lost forgets all but the note, since any part may now be changed.
func (p *partial) Lost(m *eval.Machine) {
	note := p.json.Notes[p.Tree]
	p.Tree, p.Remarks = jsontree.Object(), []Remark{{Why: m.Unknown("code that is not followed, which may change it").Why}}
	p.json.Notes[p.Tree] = note
}

// Partial returns an unknown value, of any type, that encodes as the given JSON.
func (j *JSON) Partial(m *eval.Machine, e *Encoded) *eval.Unknown {
	u := m.Unknown("the exact text of some JSON")
	if i := slices.IndexFunc(e.Remarks, func(r Remark) bool { return r.Why != nil }); i >= 0 {
		u.Why = e.Remarks[i].Why
	}
	u.NonZero, u.Watcher = true, &partial{*e, j}
	return u
}

// Bytes returns the text of some JSON as a slice of bytes.
func (j *JSON) Bytes(m *eval.Machine, e *Encoded) eval.Value {
	if !e.Complete() || slices.ContainsFunc(e.Remarks, func(r Remark) bool { return r.Reordered }) {
		return j.Partial(m, e)
	}
	var text strings.Builder
	j.write(&text, e.Tree)
	m.Spend(text.Len() / 64)
	return m.NewBytes(&eval.Const{Kind: ir.String, Text: text.String(), Site: m.Site(), Defaulted: e.Defaulted()}, e)
}

// write writes a tree as json.Marshal would have.
func (j *JSON) write(text *strings.Builder, tree *jsontree.Value) {
	separate := func(i int) {
		if i > 0 {
			text.WriteByte(',')
		}
	}
	switch tree.Kind {
	case jsontree.KindString:
		quoted, _ := json.Marshal(cmp.Or(j.invalid[tree], tree.Text)) // a string cannot fail
		text.Write(quoted)
	case jsontree.KindArray:
		text.WriteByte('[')
		for i, item := range tree.Items {
			separate(i)
			j.write(text, item)
		}
		text.WriteByte(']')
	case jsontree.KindObject:
		members := tree.Members
		if j.fromMaps[tree] {
			members = slices.SortedFunc(slices.Values(members), func(a, b jsontree.Member) int { return strings.Compare(a.Key, b.Key) })
		}
		text.WriteByte('{')
		for i, member := range members {
			separate(i)
			j.write(text, jsontree.String(member.Key))
			text.WriteByte(':')
			j.write(text, member.Value)
		}
		text.WriteByte('}')
	default:
		text.WriteString(tree.String())
	}
}

// Parse returns the JSON that some bytes hold.
func (j *JSON) Parse(m *eval.Machine, data eval.Value) *Encoded {
	return j.Build(m, func(e *Encoder) *jsontree.Value { return e.Raw(data) })
}

// Encode returns the JSON of a value of the given type.
func (j *JSON) Encode(m *eval.Machine, t *ir.Type, v eval.Value) *Encoded {
	return j.Build(m, func(e *Encoder) *jsontree.Value { return e.Value(t, v) })
}

// Build returns the JSON that a function makes with an encoder.
func (j *JSON) Build(m *eval.Machine, build func(*Encoder) *jsontree.Value) *Encoded {
	e := &Encoder{JSON: j, Machine: m}
	tree := build(e)
	return &Encoded{tree, e.remarks}
}

func (l *Library) installJSON() {
	l.Define("encoding/json", map[string]eval.Builtin{
		"Marshal": func(c *eval.Call) eval.Value {
			return c.Each(c.Arg(0), func(v eval.Value) eval.Value {
				e := l.Encode(c.Machine, ir.AnyType, v)
				if e.Complete() {
					return OK(l.Bytes(c.Machine, e))
				}
				if c.Stack() != nil && c.Stack().Func.Unit.Library { // the fault stays in the remarks, where the framework's reader finds it
					return OK(l.Partial(c.Machine, e))
				}
				return eval.Tuple{l.Partial(c.Machine, e), c.Result()}
			})
		},
		"MarshalIndent":  l.marshalIndent,
		"Unmarshal":      l.unmarshal,
		"Valid":          func(c *eval.Call) eval.Value { return callReal(c, json.Valid) },
		"Encoder.Encode": func(c *eval.Call) eval.Value { c.Escape(c.Arg(0)); return c.Result() },
	})
	l.Encoders["encoding/json.RawMessage"] = func(e *Encoder, _ *ir.Type, v eval.Value) *jsontree.Value {
		if v == (eval.Zero{}) {
			return jsontree.Null()
		}
		return e.Raw(v)
	}
	// Later releases of Go declare RawMessage as an alias.
	l.Encoders["encoding/json/jsontext.Value"] = l.Encoders["encoding/json.RawMessage"]
	l.Encoders["encoding/json.Number"] = func(e *Encoder, _ *ir.Type, v eval.Value) *jsontree.Value {
		if text, known := eval.Text(v); known {
			if tree := jsontree.FromRaw([]byte(text)); json.Valid([]byte(text)) && tree.Is(jsontree.KindNumber) {
				return tree
			}
		}
		return e.Lose(v)
	}
	raw := func(d *Decoder, _ *ir.Type, tree *jsontree.Value) eval.Value { return d.Raw(tree) }
	l.Decoders["encoding/json.RawMessage"], l.Decoders["encoding/json/jsontext.Value"] = raw, raw
}

func (l *Library) marshalIndent(c *eval.Call) eval.Value {
	e := l.Encode(c.Machine, ir.AnyType, c.Arg(0))
	prefix, knowsPrefix := eval.Text(c.Resolve(c.Arg(1)))
	indent, knowsIndent := eval.Text(c.Resolve(c.Arg(2)))
	switch {
	case !knowsPrefix || !knowsIndent:
		return c.Computed(c.Arg(1), c.Arg(2))
	case !e.Complete():
		return eval.Tuple{l.Partial(c.Machine, e), c.Result()}
	}
	compact, staysJSON := l.Bytes(c.Machine, e), strings.Trim(prefix+indent, " \t\r\n") == ""
	text, _ := c.Bytes(compact)
	var indented bytes.Buffer
	known := eval.AsConst(text)
	switch {
	case known == nil && staysJSON:
		return OK(compact)
	case known == nil || json.Indent(&indented, []byte(known.Text), prefix, indent) != nil:
		return OK(c.Computed(compact))
	}
	result := *known
	result.Text = indented.String()
	if !staysJSON {
		return OK(c.NewBytes(&result, nil))
	}
	return OK(c.NewBytes(&result, e))
}

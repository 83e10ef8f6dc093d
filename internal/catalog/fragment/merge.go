package fragment

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/manifest"
)

// This file builds the document from the fragments of all packages. It takes the best account of each entry
// (records.go), and adds them in a fixed order, so that the document does not depend on the order of analysis. Along
// the way:
//
//   - A marked function that is also registered appears once, as its registration, with the marker's metadata added.
//   - Different registrations of one name become variants of the first. Two marked functions of one name are an error.
//   - An entry whose name is not known goes into the document's list of unresolved entries.

// Errors are the reasons why there is no document.
type Errors []Error

func (list Errors) Error() string {
	lines := make([]string, len(list))
	for i, e := range list {
		lines[i] = e.Error()
	}
	return strings.Join(lines, "\n")
}

// Unique returns the fragments sorted by package, each package once.
func Unique(fragments []*Fragment) []*Fragment {
	seen := make(map[string]bool)
	fragments = slices.DeleteFunc(slices.Clone(fragments), func(f *Fragment) bool {
		repeated := seen[f.Package]
		seen[f.Package] = true
		return repeated
	})
	slices.SortFunc(fragments, func(a, b *Fragment) int { return strings.Compare(a.Package, b.Package) })
	return fragments
}

// Merge returns the document that the fragments make together, and the place of each of its entries. If a marked entry
// would be wrong, it returns [Errors] as well as the document. With any other error, the document is nil.
func Merge(fragments []*Fragment) (*manifest.Document, map[*manifest.Entry]Place, error) {
	return newMerger().merge(fragments)
}

// MergeWithEffects is like [Merge], and gives each tool, prompt and resource the effects of its handlers.
func MergeWithEffects(fragments []*Fragment) (*manifest.Document, map[*manifest.Entry]Place, error) {
	m := newMerger()
	doc, places, err := m.merge(fragments)
	for e, records := range m.records {
		if records[0].Kind.HasEffects() {
			BehaviourOf(records).AddTo(e)
		}
	}
	return doc, places, err
}

func newMerger() *merger {
	return &merger{
		doc: kinds.NewDocument(), records: make(map[*manifest.Entry][]*Record),
		places: make(map[*manifest.Entry]Place), edited: make(map[string]bool),
		marked: make(map[string]*Record), renamed: make(map[string]string), unnamed: make(map[Place]bool),
	}
}

func (m *merger) merge(fragments []*Fragment) (*manifest.Document, map[*manifest.Entry]Place, error) {
	fragments = Unique(fragments)
	for _, f := range fragments {
		m.errors = append(m.errors, f.Errors...)
		for _, edit := range f.EditedImports {
			m.edited[edit] = true
		}
	}
	for _, r := range m.choose(Records(fragments)) {
		if err := m.add(r); err != nil {
			return nil, nil, err
		}
	}
	m.rename()
	if m.errors != nil {
		return m.doc, m.places, m.errors
	}
	return m.doc, m.places, nil
}

// A merger is the state of one merge.
type merger struct {
	doc    *manifest.Document
	places map[*manifest.Entry]Place
	// records has the records that each entry of the document was made from.
	records map[*manifest.Entry][]*Record
	errors  Errors
	// unnamed has the places of the entries without a known name that have been added to the document.
	unnamed map[Place]bool
	// edited is the union of the EditedImports of all fragments. See [entry.Edit].
	edited map[string]bool
	// marked has the records of marked functions, by their keys, which are the functions' IDs.
	marked map[string]*Record
	// renamed maps the name of a marked function to the name that it is registered under.
	renamed map[string]string
}

// choose returns the records that belong in the document, and fills in m.marked and m.renamed. It drops each marked
// function that is the handler of a registration. The result has marked functions first, then confirmed registrations,
// then tentative ones, each sorted by place. Among records of one name, the first becomes the entry, and the others its
// variants.
func (m *merger) choose(records []*Record) []*Record {
	for _, r := range records {
		if r.Marked {
			m.marked[r.Key] = r
		}
	}
	served := make(map[*Record]bool)
	for _, r := range records {
		if marked := m.markerOf(r); marked != nil {
			served[marked] = true
			if r.Kind.IsCallable() {
				m.renamed[marked.Name] = cmp.Or(m.renamed[marked.Name], r.Name)
			}
		}
	}
	records = slices.DeleteFunc(records, func(r *Record) bool { return served[r] })
	slices.SortStableFunc(records, func(a, b *Record) int {
		return cmp.Or(compareBools(b.Marked, a.Marked), compareBools(a.Tentative, b.Tentative), a.Place.Compare(b.Place),
			compareBools(a.isOpen(), b.isOpen()), compareBools(a.lacksInput(), b.lacksInput()))
	})
	return records
}

// compareBools orders false before true.
func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// markerOf returns the record of the marked function that is the handler of a registration. It returns nil if there is
// none of the same kind, or if the registration's name is not known.
func (m *merger) markerOf(r *Record) *Record {
	if marked := m.marked[r.Handler]; marked != nil && marked.Kind == r.Kind && r.Reason == "" {
		return marked
	}
	return nil
}

// add puts a record into the document, as an entry, a variant or an unresolved entry. A completion handler is left out.
func (m *merger) add(r *Record) error {
	e, err := r.Decode()
	if err != nil || r.Kind == kinds.Completion {
		return err
	}
	if r.Reason != "" {
		if !m.unnamed[r.Place] { // many callers may lead to one place
			m.unnamed[r.Place] = true
			m.doc.Unresolved = append(m.doc.Unresolved, manifest.Unresolved{Kind: string(r.Kind), Source: e.Source, Reason: r.Reason})
		}
		return nil
	}
	mayBeEdited := r.ServerUnknown && m.edited[entry.Edit(e.Source.Framework, e.Source.Package)]
	if mayBeEdited || r.Uncalled {
		e.Unconfirmed = true
	}
	// The registration says what is really served. The marker adds only what the framework has no field for.
	if marked := m.markerOf(r); marked != nil {
		declared, err := marked.Decode()
		if err != nil {
			return err
		}
		e.Metadata, e.Deprecated = declared.Metadata, declared.Deprecated
		if e.Tools == nil {
			e.Tools = declared.Tools
		}
	}

	entries := r.Kind.In(m.doc)
	if entries == nil {
		return fmt.Errorf("%q is of the unknown kind %q", r.Name, r.Kind)
	}
	m.places[e] = r.Place
	first := entries[r.Name]
	switch {
	case first == nil:
		entries[r.Name] = e
	case r.Marked:
		m.errors = append(m.errors, Error{r.Place, "toolname", DuplicateMessage(r.Kind, r.Name, m.places[first])})
	default:
		e = addVariant(first, e)
	}
	m.records[e] = append(m.records[e], r)
	return nil
}

// addVariant makes e a variant of the first entry of its name, and returns e. If that entry or one of its variants is
// equal to e, it returns that one instead.
func addVariant(first, e *manifest.Entry) *manifest.Entry {
	for _, known := range append([]*manifest.Entry{first}, first.Variants...) {
		if sameEntry(known, e) {
			return known
		}
	}
	first.Variants = append(first.Variants, e)
	return e
}

// DuplicateMessage words the finding for a marked entry whose name is taken.
func DuplicateMessage(kind kinds.Kind, name string, first Place) string {
	if kind.HasURI() {
		return fmt.Sprintf("%s %q has the URI of the one at %s, so only one could be read; give one another uri=", kind, name, first)
	}
	return fmt.Sprintf("%s %q has the name of the one at %s, so a model could not tell them apart; rename one with name=", kind, name, first)
}

// rename updates the tools, nodes and edges of agents and graphs. Where one names a marked function that is in the
// document only under the name of its registration, it gets that name.
func (m *merger) rename() {
	update := func(name *string) {
		if _, kept := m.doc.Lookup(*name); !kept {
			*name = cmp.Or(m.renamed[*name], *name)
		}
	}
	for _, e := range slices.Concat(m.doc.AllAgents(), m.doc.AllGraphs()) {
		for i := range e.Tools {
			update(&e.Tools[i])
		}
		for i := range e.Nodes {
			update(&e.Nodes[i].ID)
		}
		for i := range e.Edges {
			update(&e.Edges[i].Source)
			update(&e.Edges[i].Target)
		}
	}
}

// sameEntry reports whether two entries are equal, apart from their variants.
func sameEntry(a, b *manifest.Entry) bool {
	x, y := *a, *b
	x.Variants, y.Variants = nil, nil
	return reflect.DeepEqual(x, y)
}

// isOpen reports whether a record has a gap that a caller of its root might close. Such a record is sorted after the
// others at its place, which may know more.
func (r *Record) isOpen() bool {
	return slices.ContainsFunc(r.Gaps, func(g entry.Gap) bool { return g.Open })
}

// lacksInput reports whether a record's input schema is not fully known. One definition may be converted for several
// providers, and the form that is known should then be the entry, with the others as its variants.
func (r *Record) lacksInput() bool {
	return slices.ContainsFunc(r.Gaps, func(g entry.Gap) bool { return g.Key == "input_schema" })
}

package entry

import (
	"cmp"
	"go/token"
	"slices"
	"strings"
)

// This file defines the [Gap], by which toolvet tells the user what it could not determine about an entry, and why. It
// also has the methods by which a check asks whether a part of an input schema is known, before it reports on that
// part.

// A Gap is something about an entry that could not be read.
type Gap struct {
	// Key says what is not known. It is one of the entry's keys in the document, such as "description", or else
	// [Serving], [Handler] or [Library].
	Key string `json:"key"`
	// Cause names what stood in the way, as in "a call of os.ReadFile".
	Cause string `json:"cause"`
	// Place is where knowledge was lost.
	Place Place `json:"place"`
	// Open says that the missing value comes from a parameter of the root, so that a package which calls the root may
	// know it.
	Open bool `json:"open,omitempty"`
	// FromPackageVariable says that the missing value comes from a package variable, which a caller may have set.
	FromPackageVariable bool `json:"-"`
	// Pos is the position of Place, or the nearest position to it in the package under analysis.
	Pos token.Pos `json:"-"`
}

// The keys of the gaps that are about no key of the document.
const (
	Serving = "unconfirmed" // the entry is not seen to reach a server or a request
	Handler = "handler"     // the handler was not read to its end
	Library = "library"     // the code uses a part of a framework that is not described
)

// Explain says what is not known and why, and what would help. It continues a sentence that starts with the entry.
func (g Gap) Explain() string {
	switch {
	case g.Key == Serving:
		return "is not seen to reach a server or a request, because of " + g.Cause + "; register it in code that toolvet can follow, or compare with toolvet verify"
	case g.Key == Handler:
		return "has a handler that was not fully read, because of " + g.Cause + "; it may have faults that are not reported"
	case g.Key == Library:
		return "may be added or changed by " + g.Cause + "; upgrade toolvet, or compare with toolvet verify"
	case g.Open:
		return "has its " + g.Key + " from " + g.Cause + "; name the packages that call it too, or give it a //toolvet:register directive"
	}
	return "has its " + g.Key + " from " + g.Cause + "; make it from constants, or read it from the running server with toolvet export -from-mcp"
}

// SetHandlerGap replaces the entry's gap with the key [Handler]. A nil gap only removes it. A gap without a position
// gets that of the entry.
func (e *Entry) SetHandlerGap(gap *Gap) {
	e.Gaps = slices.DeleteFunc(slices.Clone(e.Gaps), func(g Gap) bool { return g.Key == Handler })
	if gap != nil {
		e.Gaps = append(e.Gaps, Gap{Key: Handler, Cause: gap.Cause, Place: cmp.Or(gap.Place, e.Place()), Open: gap.Open, Pos: cmp.Or(gap.Pos, e.Pos)})
	}
}

// Knows reports whether a keyword's value is known, or the keyword is known to be absent, in the subschema of the
// entry's input at a path.
func (e *Entry) Knows(path, keyword string) bool {
	return !slices.Contains(e.UnknownKeywords[path], keyword) && !slices.Contains(e.UnknownKeywords[path], "")
}

// KnowsAllOf reports whether no keyword is unknown in the subschema of the entry's input at a path, nor in those that
// enclose it. An enclosing one may have unknown "properties". For the path "", the whole input must be known.
func (e *Entry) KnowsAllOf(path string) bool {
	for at, keywords := range e.UnknownKeywords {
		isParent := at == "" || strings.HasPrefix(path, at+".") || strings.HasPrefix(path, at+"[")
		if at == path || path == "" || isParent && slices.ContainsFunc(keywords, func(k string) bool { return k != "properties" }) {
			return false
		}
	}
	return true
}

// CopyHandler copies what is known of the handler from another version of the same entry: its setup, whether it is nil,
// and its gap.
func (e *Entry) CopyHandler(from *Entry) {
	e.SetupNumber, e.NilHandler = from.SetupNumber, from.NilHandler
	e.SetHandlerGap(from.HandlerGap())
}

// HandlerGap returns the gap in what is known of the entry's handler, or nil.
func (e *Entry) HandlerGap() *Gap {
	if i := slices.IndexFunc(e.Gaps, func(g Gap) bool { return g.Key == Handler }); i >= 0 {
		return &e.Gaps[i]
	}
	return nil
}

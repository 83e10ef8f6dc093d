package fragment

import (
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/entry"
)

// This file picks the records that go into the document. It keeps the best accounts of each entry, and works out which
// entries no command serves. Both take the fragments of all packages, since a package cannot know who imports it.

// Records returns the best account of each entry of the fragments, less those that nothing can ever serve.
func Records(fragments []*Fragment) []*Record {
	records, _ := Partition(fragments)
	return records
}

// Partition returns the best account of each entry of the fragments, divided into live and dead records.
//
// A record is uncalled if its root is an exported function that no command calls, its module has a command that serves
// entries, and the same holds for every other account of its definition. It is then returned as a copy with Uncalled
// set. An uncalled record is dead if nothing can ever serve it: it is from an internal package, which no other module
// can import, and no analysed package calls its root. All other records are live.
func Partition(fragments []*Fragment) (live, dead []*Record) {
	var records []*Record
	covered := entry.Coverage{ByMain: make(map[string]bool), ByCaller: make(map[string]bool)}
	calledByMain, calledByAny := make(map[string]bool), make(map[string]bool)
	fragmentOf, hasServer := make(map[*Record]*Fragment), make(map[string]bool)
	for _, f := range fragments {
		for _, r := range f.Records {
			records, fragmentOf[r] = append(records, r), f
			hasServer[f.Module] = hasServer[f.Module] || r.FromMain && !r.Tentative && r.Kind.IsListed()
		}
		for _, root := range f.ReevaluatedRoots {
			covered.ByMain[root], covered.ByCaller[root] = covered.ByMain[root] || f.Command, true
		}
		for _, id := range f.CalledExports {
			calledByMain[id], calledByAny[id] = calledByMain[id] || f.Command, true
		}
	}
	isUncalled := func(r *Record) bool {
		return r.IsAPI && r.Kind.IsListed() && hasServer[fragmentOf[r].Module] && !calledByMain[r.Root]
	}
	// One definition may be seen from several roots, and is served if any of them is called.
	records, isCalled := entry.Best(records, func(r *Record) entry.Account { return r.Account }, covered), make(map[string]bool)
	for _, r := range records {
		isCalled[r.Key] = isCalled[r.Key] || !isUncalled(r)
	}
	for _, r := range records {
		if isCalled[r.Key] {
			live = append(live, r)
			continue
		}
		uncalled := *r // the fragments are shared
		uncalled.Uncalled = true
		if IsInternal(fragmentOf[r].Package) && !calledByAny[r.Root] {
			dead = append(dead, &uncalled)
		} else {
			live = append(live, &uncalled)
		}
	}
	return live, dead
}

// IsInternal reports whether an import path has the element "internal", so that the go command restricts who may import
// it.
func IsInternal(path string) bool { return slices.Contains(strings.Split(path, "/"), "internal") }

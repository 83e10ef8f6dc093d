package fragment

import (
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/entry"
)

// Records returns the best account of each entry of the fragments, less those that nothing can ever serve.
func Records(fragments []*Fragment) []*Record {
	records, _ := Partition(fragments)
	return records
}

// Partition returns the best account of each entry of the fragments. Those that nothing can serve come apart, as dead:
// their root is in an internal package, where no other module can call it, and no package of their own module refers to it.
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
		for _, root := range f.Covers {
			covered.ByMain[root], covered.ByCaller[root] = covered.ByMain[root] || f.Command, true
		}
		for _, id := range f.Calls {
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

// IsInternal reports whether the go command lets only the code around a package import it.
func IsInternal(path string) bool { return slices.Contains(strings.Split(path, "/"), "internal") }

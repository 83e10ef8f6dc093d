package entry

import (
	"slices"
)

// An Account says how an entry came to be seen. One registration may be seen several times:
// from the function that holds it, and from each package that calls that function.
type Account struct {
	// Key is the same in all accounts of one definition. That of a marked function is its ID.
	Key string `json:"key"`
	// Root is the ID of the function or variable that evaluation began with.
	Root string `json:"root,omitempty"`
	// Tentative says that the definition was not seen to reach a server or a request.
	Tentative bool `json:"tentative,omitempty"`
	// Adrift says that it is not known which server has it.
	Adrift bool `json:"adrift,omitempty"`
}

// Best returns the accounts that no other improves on.
//
// A root that is covered has been evaluated again by one of its callers, which knows its
// arguments and what becomes of its results. A tentative account yields to any that is not.
func Best[T any](all []T, accountOf func(T) Account, covered map[string]bool) []T {
	all = slices.DeleteFunc(slices.Clone(all), func(e T) bool { return covered[accountOf(e).Root] })
	confirmed := make(map[string]bool)
	for _, e := range all {
		if account := accountOf(e); !account.Tentative {
			confirmed[account.Key] = true
		}
	}
	return slices.DeleteFunc(all, func(e T) bool { return accountOf(e).Tentative && confirmed[accountOf(e).Key] })
}

// Edit names the doubt that a package's tools of one framework are in, where they are adrift,
// once a package that imports it is seen to make a server that edits or hides tools.
func Edit(framework, pkg string) string { return framework + " " + pkg }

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
	// Tentative says that the definition was not seen to reach a server or a request from this root.
	// The entry is unconfirmed only if no other account of it does better.
	Tentative bool `json:"tentative,omitempty"`
	// FromMain says that the root is a command's main function.
	FromMain bool `json:"from_main,omitempty"`
	// IsAPI says that the root is an exported function of a library, which only an importer would call.
	IsAPI bool `json:"api,omitempty"`
	// Uncalled says that the module has a command that serves, and that no command in sight reaches such a root.
	// Only the merge of the fragments can tell.
	Uncalled bool `json:"-"`
	// Always says that main lists it on each of its servers, whatever the settings.
	Always bool `json:"always,omitempty"`
	// Unnamed says that the entry's name is not known.
	Unnamed bool `json:"unnamed,omitempty"`
	// ServerUnknown says that it is not known which server has it.
	ServerUnknown bool `json:"server_unknown,omitempty"`
}

// A Coverage has the roots that a caller has evaluated again, knowing their arguments and what becomes of their results.
type Coverage struct{ ByMain, ByCaller map[string]bool }

// Best returns the accounts that no other improves on.
//
// What main serves wins, and a root that main has followed defines nothing else. A library's
// call of a root replaces only the entries that it has seen too, and those without a name, since
// others may call that root in other ways. A tentative account yields to any that is not.
func Best[T any](all []T, accountOf func(T) Account, covered Coverage) []T {
	all = slices.Clone(all)
	// yield drops the accounts that give way, for each key of which some account wins.
	yield := func(givesWay, wins func(Account) bool) {
		won := make(map[string]bool)
		for _, e := range all {
			won[accountOf(e).Key] = won[accountOf(e).Key] || wins(accountOf(e))
		}
		all = slices.DeleteFunc(all, func(e T) bool { return givesWay(accountOf(e)) && won[accountOf(e).Key] })
	}
	all = slices.DeleteFunc(all, func(e T) bool {
		a := accountOf(e)
		return covered.ByMain[a.Root] || covered.ByCaller[a.Root] && a.Unnamed
	})
	yield(func(a Account) bool { return !a.FromMain }, func(a Account) bool { return a.FromMain && !a.Tentative })
	yield(func(a Account) bool { return covered.ByCaller[a.Root] }, func(a Account) bool { return !covered.ByCaller[a.Root] })
	yield(func(a Account) bool { return a.Tentative }, func(a Account) bool { return !a.Tentative })
	return all
}

// Edit names the doubt that a package's tools of one framework are in, where their server is not known,
// once a package that imports it is seen to make a server that edits or hides tools.
func Edit(framework, pkg string) string { return framework + " " + pkg }

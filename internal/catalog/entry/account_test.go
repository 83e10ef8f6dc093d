package entry

import (
	"slices"
	"testing"
)

func TestBest(t *testing.T) {
	made := Account{Key: "search", Root: "tools.New", Tentative: true}
	served := Account{Key: "search", Root: "main.main", FromMain: true}
	wrapped := Account{Key: "search", Root: "app.Start"}
	onlyHere := Account{Key: "admin", Root: "server.Run"}
	unnamed := Account{Key: "?", Root: "server.Run", Unnamed: true}
	byMain, byCaller := Coverage{ByMain: map[string]bool{"server.Run": true}}, Coverage{ByCaller: map[string]bool{"server.Run": true}}
	servedAgain := Account{Key: "search", Root: "server.Run"}
	other := Account{Key: "fetch", Root: "tools.New", Tentative: true}
	for _, test := range []struct {
		name      string
		all, want []Account
		covered   Coverage
	}{
		{"a tentative account yields only for its own tool", []Account{made, other, wrapped}, []Account{other, wrapped}, Coverage{}},
		{"the accounts of libraries all stay", []Account{wrapped, servedAgain}, []Account{wrapped, servedAgain}, Coverage{}},
		{"what main serves wins", []Account{served, servedAgain}, []Account{served}, Coverage{}},
		{"a root that main has followed leaves, and confirms nothing", []Account{made, servedAgain, onlyHere}, []Account{made}, byMain},
		{"a library's call replaces only what it has seen", []Account{wrapped, servedAgain, onlyHere, unnamed}, []Account{wrapped, onlyHere}, byCaller},
	} {
		given := slices.Clone(test.all)
		got := Best(given, func(a Account) Account { return a }, test.covered)
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", test.name, got, test.want)
		}
		if !slices.Equal(given, test.all) {
			t.Errorf("%s: Best changed its argument to %v", test.name, given)
		}
	}
}

package entry

import (
	"slices"
	"testing"
)

func TestBest(t *testing.T) {
	made := Account{Key: "search", Root: "tools.New", Tentative: true}
	served := Account{Key: "search", Root: "main.main"}
	servedAgain := Account{Key: "search", Root: "server.Run"}
	other := Account{Key: "fetch", Root: "tools.New", Tentative: true}
	for _, test := range []struct {
		name      string
		all, want []Account
		covered   string
	}{
		{"a tentative account yields only for its own tool", []Account{made, other, served}, []Account{other, served}, ""},
		{"confirmed accounts all stay", []Account{served, servedAgain}, []Account{served, servedAgain}, ""},
		{"a covered root leaves", []Account{served, servedAgain}, []Account{served}, "server.Run"},
		{"a covered root confirms nothing", []Account{made, servedAgain}, []Account{made}, "server.Run"},
	} {
		given := slices.Clone(test.all)
		got := Best(given, func(a Account) Account { return a }, map[string]bool{test.covered: true})
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", test.name, got, test.want)
		}
		if !slices.Equal(given, test.all) {
			t.Errorf("%s: Best changed its argument to %v", test.name, given)
		}
	}
}

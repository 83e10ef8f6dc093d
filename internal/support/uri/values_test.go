package uri

import (
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/yosida95/uritemplate/v3"
)

// TestValuesUndoExpansion gives random values to the library's expansion, and expects them back. That garbles what is not ASCII.
func TestValuesUndoExpansion(t *testing.T) {
	templates := []string{
		"x://a/{one}", "x://a/{list}", "x://a/{one}/{two}", "x://a/{+one}", "x://a{/list*}", "x://a/{one}{.ext}", "x://a{/one,two}", "x://a{;one,two}",
		"x://a{?list}", "x://a{?list*}", "x://a/{+one}{?two,list}", "x://a{?one}{&two}", "x://a{?one}{#two}", "x://a/{+one}{#two}", "x://a?k=1{&one}",
	}
	random := rand.New(rand.NewPCG(1, 2))
	word := func(alphabet []rune) string {
		text := make([]rune, 1+random.IntN(5))
		for i := range text {
			text[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(text)
	}
	for _, template := range templates {
		for range 200 {
			given, want := make(uritemplate.Values), make(map[string][]string)
			for _, v := range Variables(template) {
				alphabet := []rune("ab1 /,&=?#%+.~")
				if v.Operator == "+" || v.Operator == "#" || v.Name == "ext" { // their expansions leave reserved characters and dots as they are
					alphabet = []rune("ab1 /")
				}
				want[v.Name] = []string{word(alphabet)}
				given.Set(v.Name, uritemplate.String(want[v.Name][0]))
				if v.Name == "list" {
					want[v.Name] = append(want[v.Name], word(alphabet))
					given.Set(v.Name, uritemplate.List(want[v.Name]...))
				}
			}
			expanded, err := uritemplate.MustNew(template).Expand(given)
			if err != nil {
				t.Fatal(err)
			}
			if got, err := Values(template, expanded); err != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("%s as %s: got %q, %v; want %q", expanded, template, got, err, want)
			}
		}
	}
}

func TestRefusal(t *testing.T) {
	for _, c := range []struct {
		template, value string
		isRefused       bool
	}{
		{"x://n/{name}", "a/b", false},
		{"x://n/{name}", "a..b", false},
		{"x://n/{name}", "..", true},
		{"x://n/{name}", "caf\xe9", true},
		{"x://n/{name}", `a\..\b`, true},
		{"x://n/{name}", `C:\Windows`, true},
		{"x://n/{+path}", "a/../b", true},
		{"x://n/{+path}", "/etc", true},
		{"file://{+path}", "/etc", false},
		{"file://{+path}", "/etc/..", true},
		{"x://find{?dir}", "../a", true},
		{"x://find?in={+dir}", "../a", false},
		{"x://page{#part}", "/..", false},
	} {
		if got := Refusal(c.template, Variables(c.template)[0], c.value); (got != "") != c.isRefused {
			t.Errorf("%s with %q: got %q", c.template, c.value, got)
		}
	}
}

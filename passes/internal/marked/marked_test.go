package marked_test

import (
	"fmt"
	"testing"

	"github.com/toolvet/toolvet/internal/driver/drivertest"
)

func TestBindings(t *testing.T) {
	signatures := []struct{ text, want string }{
		{"(ctx context.Context, to, from string) error", "[to from] [] stream=false async=false"},
		{"(in struct{ A int }) (low, high int, err error)", "[] [low high] stream=false async=false"},
		{"(at time.Time) iter.Seq2[int, error]", "[at] [] stream=true async=false"},
		{"(ids ...int) <-chan string", "[ids] [] stream=false async=true"},
	}
	source := "package m\nimport (\"context\"; \"iter\"; \"time\")\n"
	for i, s := range signatures {
		source += fmt.Sprintf("//toolvet:tool\nfunc F%d%s { panic(0) }\n", i, s.text)
	}
	entries := drivertest.Run(t, source).Packages[0].Declared.Entries
	for i, s := range signatures {
		e := entries[i]
		if got := fmt.Sprintf("%v %v stream=%v async=%v", e.Binding.Params, e.Binding.Results, e.Stream, e.Async); got != s.want {
			t.Errorf("%s: got %s, want %s", s.text, got, s.want)
		}
	}
}

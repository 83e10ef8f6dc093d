package diff

import "testing"

func TestAllow(t *testing.T) {
	for line, want := range map[string][2]bool{
		`breaking: tool "a.b": input.page is now required`:          {true, false},
		`allowed: breaking: tool "a.b": input.page is now required`: {true, false},
		`breaking: tool *: input.page *`:                            {true, true},
		`breaking: tool "a.b"*`:                                     {true, false}, // the dot stands for itself
		`breaking: tool "a.b"`:                                      {false, false},
	} {
		changes := []Change{
			{Impact: Breaking, Kind: "tool", Name: "a.b", Path: "input.page", Message: "is now required"},
			{Impact: Breaking, Kind: "tool", Name: "axb", Path: "input.page", Message: "is now required"},
		}
		isUsed := NewAllowances(changes).Allow(line)
		if got := [2]bool{changes[0].Allowed, changes[1].Allowed}; got != want || isUsed != want[0] {
			t.Errorf("%s allows %v, and is used: %t", line, got, isUsed)
		}
	}
}

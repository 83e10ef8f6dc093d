package spell

import "testing"

func TestNearest(t *testing.T) {
	names := []string{"name", "title", "async", "description"}
	for word, want := range map[string]string{"nmae": "name", "TITLE": "title", "descripton": "description", "x": "", "colour": ""} {
		if got := Nearest(word, names); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", word, got, want)
		}
	}
}

func TestIsSlip(t *testing.T) {
	for pair, want := range map[[2]string]bool{{"nmae", "name"}: true, {"names", "name"}: true, {"sync", "async"}: false, {"get", "set"}: false, {"", "a"}: false} {
		if got := IsSlip(pair[0], pair[1]); got != want {
			t.Errorf("IsSlip(%q, %q) = %v, want %v", pair[0], pair[1], got, want)
		}
	}
}

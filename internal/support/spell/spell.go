// Package spell suggests what a misspelled name was meant to be.
package spell

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the candidate that word most likely stands for, or "" if none is close.
func Nearest(word string, candidates []string) string {
	best, limit := "", min(len(word)/3+1, 4)+1
	for _, candidate := range candidates {
		d := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(candidate))
		if d < len(word) && (d < limit || d == limit && best != "" && candidate < best) {
			best, limit = candidate, d
		}
	}
	return best
}

// IsSlip reports whether word is name with one slip of the fingers. A change to
// the first letter does not count: sync is not async, nor get set.
func IsSlip(word, name string) bool {
	a, b := []rune(strings.ToLower(word)), []rune(strings.ToLower(name))
	for i := range min(len(a), len(b)) - 1 {
		swapped := slices.Clone(a)
		swapped[i], swapped[i+1] = a[i+1], a[i]
		if slices.Equal(swapped, b) {
			return true
		}
	}
	return len(a) > 0 && len(b) > 0 && a[0] == b[0] && levenshtein.ComputeDistance(string(a), string(b)) <= 1
}

// Hint returns `; did you mean "name"?` if a candidate is close, and else otherwise.
func Hint(word string, candidates []string, otherwise string) string {
	if nearest := Nearest(word, candidates); nearest != "" {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	return otherwise
}

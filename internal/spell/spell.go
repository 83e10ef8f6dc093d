// Package spell suggests what a misspelled name was meant to be.
package spell

import (
	"fmt"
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

// Hint returns `; did you mean "name"?` if a candidate is close, and else otherwise.
func Hint(word string, candidates []string, otherwise string) string {
	if nearest := Nearest(word, candidates); nearest != "" {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	return otherwise
}

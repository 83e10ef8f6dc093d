package main

import (
	"strings"
	"testing"
)

// TestUsage finds that bad usage is refused before any package is loaded. Whole commands are run by the scripts of package e2e.
func TestUsage(t *testing.T) {
	for args, want := range map[string]string{
		"exprot":                            `did you mean "export"`,
		"-fail-on severe":                   "unknown level",
		"-baseline a -write-baseline b":     "give one",
		"-baseline absent":                  "make it with -write-baseline",
		"-budget -1":                        "cannot be negative",
		"-target cursr":                     `did you mean "cursor"`,
		"export -o go.mod":                  "part of a Go program",
		"export -format mcp -defer-loading": "goes with the formats",
		"diff -json -markdown a b":          "give one",
		"show -as codex,cursor a":           "one client",
		"call a {":                          "not JSON",
		"serve -http example.com:80":        "only on loopback",
		"serve -http [::]:80":               "only on loopback",
	} {
		var stdout, stderr strings.Builder
		status := (&cli{stdout: &stdout, stderr: &stderr}).run(t.Context(), strings.Fields(args))
		if status != exitUsage || stdout.Len() > 0 || !strings.Contains(stderr.String(), want) {
			t.Errorf("%s: status %d, and %s", args, status, &stderr)
		}
	}
}

package effect

import (
	"cmp"
	"net/http"
	"regexp"

	"github.com/toolvet/toolvet/manifest"
)

// This file reads the effects of a document.

// Describe words an effect so that it continues a sentence about a tool, as in "sends GET {}/shelves/{label}".
func Describe(e manifest.Effect) string {
	verbs := map[Kind]string{
		HTTP: "sends " + cmp.Or(e.Method, "a request to"), Command: "runs", SQL: "runs", Read: "reads", Write: "writes", Network: "connects to",
	}
	return cmp.Or(verbs[Kind(e.Kind)], e.Kind) + " " + e.Target
}

// plainSelect matches one query whose text is all known.
var plainSelect = regexp.MustCompile(`(?i)^SELECT\b[^;{]*;?$`)

// OnlyReads reports whether an effect certainly changes nothing.
func OnlyReads(e manifest.Effect) bool {
	switch Kind(e.Kind) {
	case HTTP:
		return e.Method == http.MethodGet || e.Method == http.MethodHead
	case SQL:
		return plainSelect.MatchString(e.Target)
	default:
		return Kind(e.Kind) == Read
	}
}

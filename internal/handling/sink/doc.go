// Package sink parses the texts that handlers hand to the world: URLs, SQL, shell commands, scripts, command lines and paths.
//
// The injection check makes one call with a plain value and one with a marker, and compares the structure of
// what arrives. Each file here has the markers for one syntax, and the comparison:
//
//	SELECT title FROM books WHERE author = 'foo'
//	SELECT title FROM books WHERE author = 'foo' AND '1'='0'   // more tokens: the argument is SQL
//	SELECT title FROM books WHERE author = 'foo'' AND ''1''=''0'   // the same tokens: it is escaped
//
// A marker does no damage if it is sent to the real server. It is built around the plain value, so that it
// passes the tests of a prefix or a suffix that this has passed.
package sink

// A Verdict says whether a marker has changed the structure of a text.
type Verdict uint8

// The verdicts.
const (
	Same     Verdict = iota
	Doubtful         // it has for some parsers, or in a way that does little harm
	Changed
)

func changedIf(condition bool) Verdict {
	if condition {
		return Changed
	}
	return Same
}

// commonPrefix returns the start that two texts share.
func commonPrefix(a, b string) string {
	i := 0
	for i < len(a) && i < len(b) && a[i] == b[i] {
		i++
	}
	return a[:i]
}

// Package injection defines the injection check.
//
// # Analyzer injection
//
// injection: check that no argument is spliced, unescaped, into a URL, SQL, a script or a file path
//
// A web page that a model has read can choose its arguments. This check follows
// each string argument through your own functions, interfaces and closures, and
// reports the line where one is put into constant syntax.
//
// An argument that is the whole command, query, URL or path is what its tool is
// for, and is not reported; toolvet list -effects names those. Numbers, booleans,
// and enums and patterns that the server enforces are clean. So is a value that
// has been in any test of more than whether it is empty.
//
// Silence does not prove a server safe. The check does not judge whether a guard
// or an escape is good enough, and does not look inside other modules, so it misses
// a splice that a client library makes. Nor does it follow text that one call
// stores and another uses.
//
// Bad:
//
//	// Shelf describes one shelf.
//	//
//	//toolvet:tool
//	func Shelf(
//		label string, // as it is printed on the shelf
//	) error {
//		_, err := http.Get("https://library.example/shelves/" + label + "/summary")
//		return err
//	}
//
// Good:
//
//	// Shelf describes one shelf.
//	//
//	//toolvet:tool
//	func Shelf(
//		label string, // as it is printed on the shelf
//	) error {
//		_, err := http.Get("https://library.example/shelves/" + url.PathEscape(label) + "/summary")
//		return err
//	}
package injection

package marker

// Nowhere has no address.
//
//toolvet:resource
func Nowhere() string { return "" } // want `has no URI`

// Misspelled names no parameter.
//
//toolvet:resource uri=library://books/{isnb} // want `the variable "isnb", which is no parameter of Misspelled.*isbn`
func Misspelled(isbn string) string { return isbn }

// Unbound cannot be given its page.
//
//toolvet:resource uri=library://pages/{isbn} // want `takes page, which nothing in its URI gives`
func Unbound(isbn, page string) string { return isbn + page }

// Typed has a file's extension for its type.
//
//toolvet:resource uri=library://rules mime=md // want `mime=md is no media type`
func Typed() string { return "" }

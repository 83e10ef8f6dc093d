package marker

import _ "example.com/suite/shared"

// Typo has misspelled words.
//
//toolvet:tool nmae=typo readonyl // want `unknown key "nmae"; did you mean "name"\?` `unknown key "readonyl"; did you mean "readonly"\?`
func Typo() {}

// Opposite has words that are near others, but no slips. It gets no fix.
//
//toolvet:tool notreadonly sync // want `unknown key "notreadonly"` `unknown key "sync"`
//toolvet:param maxPrice default=9 // want `param directive for "maxPrice"`
func Opposite(minPrice int) {}

// Unknown has a misspelled directive.
//
//toolvet:agnet // want `unknown directive "agnet"; did you mean "agent"\?`
//toolvet:meta team=a
func Unknown() {}

// Spaced is not marked at all.
//
// toolvet:tool // want `"// toolvet:tool" is a comment, not a directive`
func Spaced() {}

// Prose mentions toolvet:tool, and so does the next line.
// toolvet: the name of the linter. Unlike the others it carries no
// toolvet:tool marker, as it is private.
func Prose() {}

// Malformed has a string that is not closed.
//
//toolvet:tool description=“curly” // want `malformed: “ does not start a string`
//toolvet:tool name = spaced // want `malformed: an = has no key`
func Malformed() {}

// Stray has a description with no quotes.
//
//toolvet:tool Finds // want `stray word "Finds"`
func Stray() {}

// Repeated says things twice.
//
//toolvet:tool name=a
//toolvet:tool name=b // want `gives name twice`
//toolvet:tool // want `is repeated`
//toolvet:agent // want `marked as both tool and agent`
//toolvet:meta k=1 k=2 // want `gives k twice`
func Repeated() {}

// Continued goes on over several lines, which is fine.
//
//toolvet:tool name=continued
//toolvet:tool readonly idempotent=false
//toolvet:param n minimum=1
//toolvet:param n "a count"
func Continued(n int) {}

// Values has values of the wrong kind.
//
//toolvet:tool readonly=yes input=Missing title // want `readonly is a flag` `input=Missing is not a type` `title with no value`
//toolvet:meta team // want `takes key=value pairs`
//toolvet:edge a b // want `not marked as a graph`
func Values() {}

//toolvet:tool // want `not attached to the declaration of a function`

// Params describes parameters that it does not have.
//
// Args:
//
//	qeury: what to find // want `describes "qeury" under Args:.*did you mean "query"\?`
//
//toolvet:tool
//toolvet:param limt default=5 // want `param directive for "limt".*did you mean "limit"\?`
//toolvet:param query maxlength=9 // want `unknown key "maxlength"; did you mean "maxLength"\?`
func Params(query string, limit int) {}

// Results describes a result that it does not have.
//
// Returns:
//
//	total: how many there are
//	naems: the first of them // want `describes "naems" under Returns:.*did you mean "names"\?`
//
//toolvet:tool
func Results(
	n int, // how many //toolvet:ignore description it is plain // want `follows other text in its comment`
) (total int, names []string) {
	return 0, nil
}

type Request struct {
	//toolvet:schema {"type": "strng"} // want `not a valid schema: "strng" is not a JSON type`
	A string
	//toolvet:enum // want `not attached to the declaration of a type`
	B string
	//toolvet:schema {"type": // want `not a valid schema: unexpected end`
	C string
}

// Whole takes a struct, which has no plain parameters.
//
//toolvet:tool
//toolvet:param A default=x // want `its arguments are the fields of marker.Request`
func Whole(r Request) {}

//toolvet:enum // want `has no constants`
type Empty int

// Agent uses a tool from here, one from an import, and two that do not exist.
//
//toolvet:agent tools=continued,lookup,lokup,elsewhere // want `unknown tool "lokup"; did you mean "lookup"\?` `unknown tool "elsewhere"; declare it`
func Agent() {}

//toolvet:register tool name=nam input=In dialect=google // want `name=nam names no string parameter; did you mean "name"\?`
func Misnamed[In any](name string) {}

//toolvet:register tool name=name // want `register is incomplete`
func Incomplete[In any](name string) {}

//toolvet:ignore description // want `needs a check and a reason`
//toolvet:ignore descripton it is private // want `unknown check "descripton"; did you mean "description"\?`
//toolvet:ignore jsontype there was a channel // want `ignore jsontype has nothing to ignore`
//toolvet:ignore portability only some targets mind
//toolvet:tool
func Ignores() {}

//toolvet:ignore description it is private
//toolvet:tool
func Ignored(n int) {}

// Unused has no tool here, but may have one in an importer.
type Unused struct {
	//toolvet:ignore jsontype it is always nil
	F func()
}

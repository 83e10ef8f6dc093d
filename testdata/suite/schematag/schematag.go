package schematag

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/suite/wrap"
)

type Unit string

const (
	Celsius    Unit = "c"
	Fahrenheit Unit = "f"
)

type Marked struct {
	A string   `jsonschema:"maxlength=5"`                    // want `not a keyword; did you mean "maxLength"\?`
	B int      `jsonschema:"maxLength=5"`                    // want `applies to strings, not to its JSON type, integer`
	C int      `jsonschema:"default=many"`                   // want `does not have its JSON type, integer`
	D int8     `jsonschema:"default=300"`                    // want `the default 300, which its own schema refuses`
	E Unit     `jsonschema:"default=k"`                      // want `the default "k"`
	F int      `jsonschema:"minimum=5,enum=1,enum=7"`        // want `the enum value 1,`
	G int      `jsonschema:"minimum=5,maximum=1"`            // want `minimum 5 and maximum 1, which no value can meet`
	H int      `jsonschema:"minimum=1.2,maximum=1.8"`        // want `no value can meet`
	I string   `jsonschema:"pattern=[a-"`                    // want `does not compile`
	J string   `jsonschema:"enum=a,b"`                       // want `write enum= before each value`
	K string   `jsonschema:"description=Digits,pattern=\d"`  // want `lone backslash`
	L string   `mcp:"the lost one"`                          //no:doc // want `description in the tag mcp, which toolvet does not read`
	M []string `jsonschema:"minItems=-1"`                    // want `not a count`
	N string   `jsonschema:"type=text"`                      // want `not a JSON type`
	T int      `default:"5" minimum:"1"`                     //no:doc // want `a default tag` `a minimum tag.*write minimum=`
	U int      `jsonschema:"description=How many,requierd"`  // want `did you mean "required"\?`
	V int      `jsonschema:"description=How many;minimum=1"` // want `a semicolon`
	W int      `jsonshema:"min=1"`                           //no:doc // want `did you mean jsonschema\?`
	X int      `jsonschema:"min=1"`                          //no:doc // want `did you mean "minimum"\?`
	Y int      `jsonschema:"default=99999999999999999999"`   // want `does not fit in its Go type`

	// The rest are fine.
	O string   `jsonschema:"Free text, with a comma and a=b"`
	P string   `jsonschema:"description=Read whole, comma and all,minLength=1"`
	Q []int    `jsonschema:"minItems=1,minimum=0,default=1,default=2"`
	R *float64 `jsonschema:"required,exclusiveMinimum=0,default=0.5"`
	S string   `jsonschema:"pattern=^a{1,3}$"`
}

//toolvet:tool
//toolvet:param n default=0 minimum=1
func Native(
	m Marked,
	n int, // want `parameter n has the default 0`
) {
}

type Google struct {
	A string `json:"a" jsonschema:"required,The name"`            // want `the model reads "required,The name"`
	B string `json:"b" mcp:"the city, or its code"`               // want `tag mcp, which go-sdk does not read`
	C string `json:"c" description:"the country"`                 // want `tag description, which go-sdk`
	D string `json:"d" jsonschema_description:"the street"`       // want `tag jsonschema_description`
	E string `json:"e" jsonschema:"The unit,enum=c,enum=f"`       // want `takes for text`
	F string `json:"f,omitempty" jsonschema:"required,The floor"` // want `takes for text`
	G string `json:"g" jsonschema:"the order" enum:"asc,desc"`    // want `enum tag, which go-sdk does not read`

	// The rest are fine.
	H string `json:"h" jsonschema:"the name, required unless an ID is given"`
	I string `json:"i" jsonschema:"the size" description:"for another library"`
}

type Invopop struct {
	A string `json:"a" jsonschema:"The name"`                            // want `free text.*start it with description=`
	B string `json:"b" jsonschema:"description=A city, or its code"`     // want `comma in its description`
	C string `json:"c" jsonschema:"required, description=The street"`    // want `space before the keyword description`
	D bool   `json:"d" jsonschema:"enum=true"`                           // want `invopop/jsonschema ignores on this field`
	E string `json:"e" description:"The order, if any" enum:"asc, desc"` // want `tag description` `enum tag`
	F string `json:"f" jsonschema:"pattern=^a{1,3}$"`                    //no:doc // want `comma in its pattern`

	// The rest are fine.
	G string `json:"g" jsonschema:"description=A city\\, or its code,pattern=^(?!x)"`
	H string `json:"h" jsonschema_description:"Commas, here, are safe"`
}

// Unreached is no tool's business.
type Unreached struct {
	A string `jsonschema:"nonsense=1"`
}

func Register(s *mcp.Server) {
	mcp.AddTool(s, &mcp.Tool{Name: "google"}, func(context.Context, *mcp.CallToolRequest, Google) (*mcp.CallToolResult, any, error) {
		return nil, nil, nil
	})
	wrap.Tool[Invopop]("invopop", "")

	type object = map[string]any
	s.AddTool(&mcp.Tool{Name: "by_hand", InputSchema: object{ // want `requires "z", which is not among its properties`
		"type": "object", "required": []string{"a", "z"},
		"properties": object{
			"a": object{"type": "str"},                                           // want `property a is not valid JSON Schema \("str" is not a JSON type`
			"b": object{"type": "string", "required": true},                      // want `required cannot be true`
			"c": object{"type": "string", "pattern": "("},                        // want `pattern that does not compile`
			"d": object{"type": "number", "minimum": 5, "maximum": 1},            // want `no value can meet`
			"e": object{"type": "string", "enum": []string{"x"}, "default": "y"}, // want `the default "y"`
			"f": object{"type": "number", "enum": []string{"1", "2"}},            // want `the enum value "1"`
			"g": object{"type": "array", "maxLength": 3},                         // want `applies to strings`

			// The rest are fine.
			"h": object{"type": []string{"integer", "null"}, "minimum": 1, "enum": []any{1, nil}, "default": 1},
			"i": object{"type": "string", "pattern": "^(?!x)", "default": nil},
			"j": object{"type": "object", "properties": object{"k": true}, "anyOf": []object{{"properties": object{}, "required": []string{"k"}}}},
		},
	}}, nil)
}

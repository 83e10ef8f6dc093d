package sdkschema

import (
	"context"
	"encoding/json"
	"math/big"
	"net/netip"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func add[In, Out any](s *mcp.Server, name string) {
	mcp.AddTool(s, &mcp.Tool{Name: name}, func(context.Context, *mcp.CallToolRequest, In) (_ *mcp.CallToolResult, out Out, _ error) {
		return nil, out, nil
	})
}

type Panics struct {
	A string      `json:"a" jsonschema:"description=The name\\, in full,required"` // want `starts with "description=", so go-sdk panics at start-up`
	B string      `json:"b" jsonschema:"enum=c,enum=f,description=The unit"`       // want `starts with "enum="`
	C string      `json:"c" jsonschema:"enum=c,enum=f"`                            //no:doc // want `starts with "enum="`
	D string      `json:"d" jsonschema:""`                                         //no:doc // want `empty jsonschema tag`
	E []Panics    `json:"e"`                                                       // want `makes type sdkschema.Panics recursive`
	F chan int    `json:"f"`                                                       // want `has type chan int, so go-sdk panics`
	G map[int]int `json:"g"`                                                       // want `keys of type int`
}

// Shared gets no fix, which would take its bounds from the marked function.
type Shared struct {
	N int `json:"n" jsonschema:"description=How many,minimum=1"` // want `starts with "description="`
}

//toolvet:tool
func Marked(Shared) {}

type Flexible int

func (f *Flexible) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		data = []byte(text)
	}
	return json.Unmarshal(data, (*int)(f))
}

// Checked takes only what its schema says.
type Checked int

func (c *Checked) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, (*int)(c)) }

type Paging struct {
	Page int `json:"page"`
}

type Flat struct {
	Sort string `json:"sort"`
}

type Input struct {
	Paging `json:"paging"` // want `accepted and then dropped`
	Flat

	Count Flexible        `json:"count"`                                       // want `UnmarshalJSON never sees anything but integer`
	Addr  netip.Addr      `json:"addr"`                                        // want `string to encoding/json but object to go-sdk, so calls that follow the schema fail`
	Raw   json.RawMessage `json:"raw"`                                         // want `any JSON value to encoding/json but array`
	Limit int             `json:"limit" jsonschema:"how many (default: 10)"`   // want `described as optional, but go-sdk requires it`
	Note  *string         `json:"note" jsonschema:"Optional note for the log"` // want `described as optional`

	// The rest are fine.
	Level  Checked   `json:"level"`
	Bytes  []byte    `json:"bytes"`
	When   time.Time `json:"when"`
	Branch string    `json:"branch" jsonschema:"the default branch, with optional parts"`
	Offset int       `json:"offset,omitempty" jsonschema:"optional; defaults to 0"`
}

type Output struct {
	*Flat // want `embedded pointer whose fields go-sdk requires`

	Counts map[string]int  `json:"counts"`    // want `null when it is nil.*the server rejects its own result; add omitempty`
	Raw    json.RawMessage `json:"raw"`       // want `rejects its own result`
	Bytes  []byte          `json:"bytes"`     // want `string to encoding/json but array`
	Addr   netip.Addr      `json:"addr"`      // want `rejects its own result`
	Big    *big.Int        `json:"big"`       // want `integer to encoding/json but string`
	ID     int64           `json:"id,string"` // want `the ,string option, which go-sdk ignores`

	// The rest are fine.
	Labels map[string]string `json:"labels,omitempty"`
	List   []int             `json:"list"`
	Next   *Paging           `json:"next"`
}

func Register(s *mcp.Server, unknown *mcp.Tool) {
	s.AddTool(unknown, nil)
	mcp.AddTool[any, any](s, unknown, nil)
	add[Panics, any](s, "panics")
	add[Shared, any](s, "shared")
	add[Input, Output](s, "disagrees")
	add[string, any](s, "no_object") // want `input schema whose type is not "object", so go-sdk panics`
	add[map[string]any, map[string]int](s, "fine")

	s.AddTool(&mcp.Tool{Name: "no_schema"}, nil)                                     // want `has no input schema`
	s.AddTool(&mcp.Tool{Name: "bad_json", InputSchema: json.RawMessage(`{"a`)}, nil) // want `raw input schema that is not valid JSON`
	note := &jsonschema.Schema{Type: "string", Description: "Optional note"}         // want `property a is described as optional, but its schema requires it`
	twice := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{"a": note, "b": note}, Required: []string{"a"}}
	mcp.AddTool[any, any](s, &mcp.Tool{Name: "twice", InputSchema: twice}, nil) // want `one \*jsonschema.Schema in two places`
	s.AddTool(&mcp.Tool{Name: "untyped", InputSchema: twice}, nil)
	s.AddTool(&mcp.Tool{Name: "rivals", InputSchema: &jsonschema.Schema{Types: []string{"object"}, Type: "object"}}, nil) // want `sets both Type and Types`
	mcp.AddTool[any, any](s, &mcp.Tool{
		Name: "bad_default", // want `input schema that does not compile`
		InputSchema: &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{
			"n": {Type: "integer", Default: json.RawMessage(`"ten"`)},
		}},
	}, nil)
}

// Package zoo has the types that every framework's reflector is tried on.
package zoo

import (
	"encoding/json"
	"log/slog"
	"math/big"
	"net"
	"net/netip"
	"net/url"
	"time"
)

type Name string

type Point struct {
	X, Y float64
}

type Scalars struct {
	Text    string `json:"text"`
	Named   Name   `json:"named,omitempty"`
	Flag    bool   `json:"flag,omitzero"`
	Int     int
	Int8    int8
	Int64   int64
	Uint    uint
	Uint16  uint16
	Uint64  uint64
	Float32 float32
	UserID  int
	Quoted  int      `json:"quoted,string"`
	QuotedP *float64 `json:"quoted_p,string"`
	Skipped int      `json:"-"`
	Dash    int      `json:"-,"`
	hidden  int
}

type Containers struct {
	Pointer  *string            `json:"pointer"`
	Twice    **int              `json:"twice"`
	Slice    []Point            `json:"slice"`
	Again    *Point             `json:"again"`
	Array    [2][]int           `json:"array"`
	Bytes    []byte             `json:"bytes"`
	Map      map[string]*Point  `json:"map"`
	ByName   map[Name]bool      `json:"by_name"`
	Loose    map[string]any     `json:"loose"`
	Any      any                `json:"any"`
	List     []any              `json:"list"`
	Empty    struct{}           `json:"empty"`
	Inline   struct{ A string } `json:"inline"`
	Instance Page[Name]         `json:"instance"`
}

type Page[T any] struct {
	Items []T `json:"items"`
}

type Library struct {
	Time     time.Time       `json:"time"`
	Later    *time.Time      `json:"later"`
	Duration time.Duration   `json:"duration"`
	Raw      json.RawMessage `json:"raw"`
	Number   json.Number     `json:"number"`
	Big      *big.Int        `json:"big"`
	Level    slog.Level      `json:"level"`
	IP       net.IP          `json:"ip"`
	Addr     netip.Addr      `json:"addr"`
	URL      url.URL         `json:"url"`
}

type (
	Base struct {
		ID   string `json:"id"`
		Kind string `json:"kind"`
	}
	Optional struct {
		Page int `json:"page"`
	}
	Nested struct {
		Depth int `json:"depth"`
	}
	private struct {
		Secret string `json:"secret"`
	}
)

type Embedding struct {
	Base
	*Optional
	Nested `json:"nested"`
	private
	Name

	Kind  int    `json:"kind"`
	Other string `json:"id,omitempty"`
}

// Described has tags in every dialect that no library refuses.
type Described struct {
	Text     string   `json:"text" jsonschema:"A city, or its code"`
	Required string   `json:"required,omitempty" jsonschema:"required,The name"`
	Own      string   `json:"own" jsonschema_description:" In a tag of its own "`
	Plain    string   `json:"plain" description:"For fantasy" enum:"a, b"`
	Late     []string `json:"late" jsonschema:"The unit,enum=c,enum=f"`
	Any      any      `json:"any" jsonschema:"Any value"`
	Inner    struct {
		Deep int `json:"deep" jsonschema:"Deep down" jsonschema_description:"Deeper"`
	} `json:"inner"`
}

// Keywords has invopop's vocabulary.
type Keywords struct {
	Text    string         `json:"text" jsonschema:"title=T,description=Cut, here,minLength=1,maxLength=x,pattern=^a,format=email,default=a,example=b"`
	Escaped string         `json:"escaped,omitempty" jsonschema:"required,description=Whole\\, here,enum=a,enum=b"`
	Number  float64        `json:"number" jsonschema:"minimum=0,exclusiveMaximum=1.5,multipleOf=0.5,default=1,enum=1"`
	Flag    bool           `json:"flag" jsonschema:"default=false,nullable"`
	List    []int          `json:"list" jsonschema:"minItems=1,uniqueItems=true,default=1,minimum=3"`
	Union   any            `json:"union" jsonschema:"oneof_type=string;integer"`
	ByID    string         `json:"by_id,omitempty" jsonschema:"oneof_required=id,anyof_required=a"`
	ByName  string         `json:"by_name,omitempty" jsonschema:"oneof_required=name"`
	Extras  string         `json:"extras" jsonschema_extras:"x-a=1,x-a=2,x-b=true,minimum=3"`
	Hidden  string         `json:"hidden" jsonschema:"-"`
	ByInt   map[int]string `json:"by_int"`
	Alias   Alias          `json:"alias"`
}

type Alias struct{ n int }

func (Alias) JSONSchemaAlias() any { return "" }

type Tree struct {
	Children []Tree `json:"children"`
	Parent   *Tree  `json:"parent"`
}

package description

import (
	"context"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/suite/shared"
	"example.com/suite/wrap"
)

// A comment of the form no:doc is a directive, and so describes nothing.

//toolvet:tool
func Silent( // want `tool "Silent" has no description`
	query string, //no:doc // want `parameter query has no description.*put a comment after it`
	limit int, // the most to return
) (out struct{ Undescribed int }) {
	return out
}

// Get user.
//
//toolvet:agent name=get_user
func Echo() {} // want `agent "get_user" has a description that only repeats its name`

// Later TODO: describe.
//
//toolvet:tool
func Later() {} // want `has a placeholder`

// TODO items are listed by due date.
//
//toolvet:tool name=list_todos
func Todos() {}

//toolvet:tool "Deletes \u202enothing."
func Hidden() {} // want `invisible character U\+202E`

//toolvet:tool "Cheers 👩‍🚀, می‌خواهم."
func Joiners() {}

type Paging struct {
	Page int //no:doc // want `tool "First": field Query.Paging.Page has no description.*write a comment on it`
}

// Sort is the order of the results.
type Sort string

type Query struct {
	Paging
	Sort   Sort
	Filter shared.Filter
	Name   string `description:"name"` // want `only repeats its name`
	Secret string `json:"-"`
	hidden string
}

// First reports the fields that it shares with Second, and those of another package there.
//
//toolvet:tool
func First(q Query) {}

// Second has nothing to add.
//
//toolvet:tool
func Second(q Query) {}

type Commented struct {
	// City is where to look, as in "Paris, `FR`".
	City string `json:"city"` // want `go-sdk cannot see its comment`
	// How many days.
	Days int // want `go-sdk cannot see its comment`
	Bare int `json:"bare"` //no:doc // want `describe it in a jsonschema tag`
	Fine int `json:"fine" jsonschema:"already served"`
}

type ForInvopop struct {
	// The city, or its code.
	City string `json:"city" jsonschema:"minLength=2"` // want `invopop/jsonschema cannot see its comment`
}

type ForBoth struct {
	// No one tag is right for both libraries, so there is no fix.
	City string `json:"city"` // want `cannot see its comment`
}

type NotDescriptions struct {
	// TODO(ann): remove after v2
	Legacy string `json:"legacy"` // want `describe it in a jsonschema tag`
	// Old string `json:"old"`
	New string `json:"new"` // want `describe it in a jsonschema tag`
	/* The name to
	greet. */
	Name string `json:"name"` // want `cannot see its comment`
}

type Pinned struct {
	// the bounds
	Range struct {
		// A new tag would make this another type than the one below, so there is no fix.
		From int `json:"from"` // want `cannot see its comment`
	} `json:"range" jsonschema:"the bounds"`
}

var _ = Pinned{Range: struct {
	From int `json:"from"`
}{1}}

func handle[In any](context.Context, *mcp.CallToolRequest, In) (*mcp.CallToolResult, any, error) {
	return nil, nil, nil
}

func Register(s *mcp.Server, computed string) {
	mcp.AddTool(s, &mcp.Tool{Name: "commented", Description: "Forecasts."}, handle[Commented])
	mcp.AddTool(s, &mcp.Tool{Name: "both", Description: computed}, handle[ForBoth])
	mcp.AddTool(s, &mcp.Tool{Name: "notes", Description: "Greets."}, handle[NotDescriptions])
	mcp.AddTool(s, &mcp.Tool{Name: "pinned", Description: "Counts."}, handle[Pinned])
	wrap.Tool[ForInvopop]("invopop", "Forecasts.")
	wrap.Tool[ForBoth]("both_again", "") // want `tool "both_again" has no description`

	s.AddTool(&mcp.Tool{Name: "by_hand", Description: "Has a schema written by hand.", InputSchema: &jsonschema.Schema{
		Type: "object",
		Properties: map[string]*jsonschema.Schema{
			"a": {Type: "string"}, // want `property a has no description`
			"b": {Type: "string", Description: "the second"},
		},
	}}, nil)

	//toolvet:ignore description its name is enough
	mcp.AddTool(s, &mcp.Tool{
		Name: "ping",
	}, handle[any])
	mcp.AddTool(s, &mcp.Tool{Name: "pong"}, handle[any]) //toolvet:ignore description so is this one's
	mcp.AddTool(s, &mcp.Tool{Name: "pang"}, handle[any]) // want `tool "pang" has no description`
}

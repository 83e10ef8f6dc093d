package mcpserver

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolvet/toolvet/internal/display"
	"github.com/toolvet/toolvet/internal/jsontree"
)

const questionID = "toolvet-confirm"

// confirm returns the question that must be put to the user before a call, or the failure that comes of the answer.
// It returns nil if the call may go on. The SDK puts the question to a client of any revision, and then repeats the call.
func (t *tool) confirm(request *mcp.CallToolRequest) *mcp.CallToolResult {
	isDestructive := t.Annotations != nil && t.Annotations.DestructiveHint != nil && *t.Annotations.DestructiveHint
	if !t.options.Confirm || !isDestructive {
		return nil
	}
	refuse := func(why string) *mcp.CallToolResult {
		err := fmt.Errorf("%s was not run: %s", t.Name, why)
		return failure(err, err.Error())
	}
	answer, answered := request.Params.InputResponses[questionID].(*mcp.ElicitResult)
	switch capabilities := request.ClientCapabilities(); {
	case answered && answer.Action == "accept":
		return nil
	case answered:
		return refuse("the user did not allow it")
	case capabilities == nil || capabilities.Elicitation == nil:
		return refuse("it needs the user's consent, and this client cannot ask for that")
	}
	if err := t.Validate(request.Params.Arguments); err != nil { // there is no point in asking
		return failure(err, err.Error())
	}
	arguments := cmp.Or(jsontree.FromRaw(request.Params.Arguments), jsontree.Object())
	return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{questionID: &mcp.ElicitParams{
		Message:         display.Printable(fmt.Sprintf("Allow %s to run with %s? It may destroy data.", cmp.Or(t.Title, t.Name), arguments)),
		RequestedSchema: json.RawMessage(`{"type":"object","properties":{}}`),
	}}}
}

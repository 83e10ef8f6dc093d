package mcpserver

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/support/display"
	"github.com/toolvet/toolvet/manifest"
	"github.com/toolvet/toolvet/registry"
)

// This file puts the questions of [registry.Confirm] to the user.

func (t *tool) mayDestroy() bool {
	hints := cmp.Or(t.Annotations, new(manifest.Annotations))
	isReadOnly := hints.ReadOnlyHint != nil && *hints.ReadOnlyHint
	return !isReadOnly && (hints.DestructiveHint == nil || *hints.DestructiveHint)
}

func (t *tool) approve(ctx context.Context, args json.RawMessage) error {
	return registry.Confirm(ctx, fmt.Sprintf("Allow %s to run with %s? It may destroy data.", cmp.Or(t.Title, t.Name), args))
}

// From this revision on, a server sends no requests. It answers a call with its question, and the client calls again.
const firstWithoutRequests = "2026-07-28"

const questionID = "toolvet-confirm"

var (
	errUnable    = errors.New("it needs the user's consent, and this client cannot ask for that")
	errNoSession = errors.New("it needs the user's consent, and this server keeps no sessions, without which it cannot ask on a revision of MCP before " + firstWithoutRequests)
	errAsked     = errors.New("the user is being asked, and the call will be made again")
)

// A dialog holds the questions of one request.
type dialog struct {
	request *mcp.CallToolRequest
	// entry names the tool, prompt or resource that is called.
	entry  string
	notary *notary

	mu sync.Mutex
	// answers has those that the user has given in earlier rounds of the call, in order. used counts those that this round has come to.
	answers []answer
	used    int
	resumed bool
	refusal error   // why the answers that the request brings are not taken
	open    *string // the question that ends this round
}

// newDialog returns the dialog of a request, and a context in which [registry.Confirm] uses it.
func (s served) newDialog(ctx context.Context, request *mcp.CallToolRequest) (*dialog, context.Context) {
	d := &dialog{request: request, entry: s.Kind() + " " + kinds.Key(&s.Entry), notary: s.notary}
	return d, registry.WithConfirmer(ctx, d.ask)
}

func elicitation(message string) *mcp.ElicitParams {
	return &mcp.ElicitParams{Message: display.Printable(message), RequestedSchema: json.RawMessage(`{"type":"object","properties":{}}`)}
}

func (d *dialog) ask(ctx context.Context, message string) (bool, error) {
	hasSessions := d.request.ProtocolVersion() < firstWithoutRequests
	switch capabilities := d.request.ClientCapabilities(); {
	case hasSessions && capabilities == nil && d.request.ClientInfo() == nil: // the client did say, to a request that is forgotten
		return false, errNoSession
	case capabilities == nil || capabilities.Elicitation == nil:
		return false, errUnable
	case hasSessions:
		result, err := d.request.Session.Elicit(ctx, elicitation(message))
		return err == nil && result.Action == "accept", err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.resumed {
		d.resumed = true
		d.answers, d.refusal = d.notary.redeem(identify(d.entry, d.request), d.request.Params)
	}
	switch {
	case d.refusal != nil:
		return false, d.refusal
	case d.open != nil:
	case d.used < len(d.answers) && bytes.Equal(d.answers[d.used].Question, digest([]byte(message))):
		d.used++
		return d.answers[d.used-1].Allowed, nil
	default:
		d.open = &message
	}
	return false, errAsked
}

// openQuestion returns the request for the user and the token that the answer must bring, or nil if there is nothing to ask.
func (d *dialog) openQuestion() (requests mcp.InputRequestMap, token string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.open == nil {
		return nil, ""
	}
	answers := append(slices.Clip(d.answers[:d.used]), answer{Question: digest([]byte(*d.open))})
	return mcp.InputRequestMap{questionID: elicitation(*d.open)}, d.notary.issue(identify(d.entry, d.request), answers)
}

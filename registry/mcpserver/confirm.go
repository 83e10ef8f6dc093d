package mcpserver

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolvet/toolvet/internal/display"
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
	waiting *waitingCalls

	mu sync.Mutex
	// answers has those that the user has given in earlier rounds of the call, in order. used counts those that this round has come to.
	answers []answer
	used    int
	resumed bool
	open    *string // the question that ends this round
}

type answer struct {
	message string
	allowed bool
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
		d.answers, d.resumed = d.waiting.resume(d.request), true
	}
	switch {
	case d.open != nil:
	case d.used < len(d.answers) && d.answers[d.used].message == message:
		d.used++
		return d.answers[d.used-1].allowed, nil
	default:
		d.open = &message
	}
	return false, errAsked
}

// openQuestion returns the result that asks the user, or nil if there is nothing to ask.
func (d *dialog) openQuestion() *mcp.CallToolResult {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.open == nil {
		return nil
	}
	token := d.waiting.add(d.request, append(slices.Clip(d.answers[:d.used]), answer{message: *d.open}))
	return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{questionID: elicitation(*d.open)}, RequestState: token}
}

// The limits on the calls of one tool that wait for an answer. Past them, the user is asked again.
const (
	maxWaiting = 1000
	maxWait    = time.Hour
)

// waitingCalls remembers what was asked. The client holds only a token, which works once, so no answer serves for another call.
type waitingCalls struct {
	mu    sync.Mutex
	calls []waitingCall // the oldest first
}

type waitingCall struct {
	token   string
	call    [sha256.Size]byte
	asked   time.Time
	answers []answer // the last is yet to be given
}

// identify returns a digest of who makes a call, and with which arguments.
func identify(request *mcp.CallToolRequest) [sha256.Size]byte {
	var user string
	if request.Extra != nil && request.Extra.TokenInfo != nil {
		user = request.Extra.TokenInfo.UserID
	}
	// A client may write the same arguments in another order.
	var args any
	dec := json.NewDecoder(bytes.NewReader(request.Params.Arguments))
	dec.UseNumber()
	_ = dec.Decode(&args) // none at all count as null
	text, _ := json.Marshal([]any{user, args})
	return sha256.Sum256(text)
}

func (w *waitingCalls) add(request *mcp.CallToolRequest, answers []answer) (token string) {
	call := waitingCall{rand.Text(), identify(request), time.Now(), answers}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.calls = append(w.calls[max(0, len(w.calls)+1-maxWaiting):], call)
	return call.token
}

// resume returns the answers that a request brings to the call that it repeats, if it repeats one.
func (w *waitingCalls) resume(request *mcp.CallToolRequest) []answer {
	w.mu.Lock()
	defer w.mu.Unlock()
	i := slices.IndexFunc(w.calls, func(call waitingCall) bool { return call.token == request.Params.RequestState })
	if i < 0 {
		return nil
	}
	call := w.calls[i]
	w.calls = slices.Delete(w.calls, i, i+1)
	result, isAnswered := request.Params.InputResponses[questionID].(*mcp.ElicitResult)
	if !isAnswered || call.call != identify(request) || time.Since(call.asked) > maxWait {
		return nil
	}
	call.answers[len(call.answers)-1].allowed = result.Action == "accept"
	return call.answers
}

package mcpserver

import (
	"bytes"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// This file carries the user's answers from one round of a call to the next. The server keeps nothing while it
// waits: it gives the client a signed token, which any server with the same key can check.

const (
	// maxWait is how long a question can be answered.
	maxWait = time.Hour
	// maxSpent bounds the tokens that a server remembers having taken.
	maxSpent = 10_000
)

var errOtherKey = errors.New("the user's answer has reached a server that did not ask for it; " +
	"call again, and if there are several servers, give them all the same Options.Key")

// An answer is what the user has said to one question.
type answer struct {
	// Question is a digest of the question's text.
	Question []byte `json:"question"`
	Allowed  bool   `json:"allowed"`
}

// A callState is what a token holds.
type callState struct {
	ID string `json:"id"`
	// Call is a digest of the entry that is called, the user and the arguments.
	Call  []byte    `json:"call"`
	Asked time.Time `json:"asked"`
	// Answers has those of the earlier rounds, and last the one that is yet to be given.
	Answers []answer `json:"answers"`
}

// A notary makes tokens, and takes each back once.
type notary struct {
	key []byte

	mu sync.Mutex
	// spent has the IDs of the tokens that it has taken back, and order their states, the oldest first.
	spent map[string]bool
	order []callState
	// forgotten is the latest time of asking among the spent tokens that it no longer remembers. It takes none that is as old.
	forgotten time.Time
}

// newNotary returns one for a key. Without a key it makes its own, which no other server has.
func newNotary(key []byte) *notary {
	if len(key) == 0 {
		key = []byte(rand.Text())
	}
	return &notary{key: bytes.Clone(key), spent: make(map[string]bool)}
}

func digest(text []byte) []byte {
	sum := sha256.Sum256(text)
	return sum[:]
}

// identify returns a digest of what is called, by whom, and with which arguments.
func identify(entry string, request *mcp.CallToolRequest) []byte {
	var user string
	if request.Extra != nil && request.Extra.TokenInfo != nil {
		user = request.Extra.TokenInfo.UserID
	}
	// A client may write the same arguments in another order.
	var args any
	dec := json.NewDecoder(bytes.NewReader(request.Params.Arguments))
	dec.UseNumber()
	_ = dec.Decode(&args) // none at all count as null
	text, _ := json.Marshal([]any{entry, user, args})
	return digest(text)
}

func (n *notary) signature(payload string) string {
	mac := hmac.New(sha256.New, n.key)
	mac.Write([]byte(questionID + payload))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}

// issue returns the token for a call that waits for the last of some answers.
func (n *notary) issue(call []byte, answers []answer) string {
	data, _ := json.Marshal(callState{rand.Text(), call, time.Now(), answers}) // all its fields encode
	payload := base64.RawURLEncoding.EncodeToString(data)
	return payload + "." + n.signature(payload)
}

// redeem returns the answers that a request brings to the call that it repeats. There are none if it repeats
// no call, or another one, or comes too late. The user is then asked again.
func (n *notary) redeem(call []byte, params *mcp.CallToolParamsRaw) ([]answer, error) {
	result, isAnswered := params.InputResponses[questionID].(*mcp.ElicitResult)
	payload, signature, isToken := strings.Cut(params.RequestState, ".")
	if !isAnswered || !isToken {
		return nil, nil
	}
	if !hmac.Equal([]byte(signature), []byte(n.signature(payload))) {
		return nil, errOtherKey // to ask again would most likely end the same way
	}
	var state callState
	data, err := base64.RawURLEncoding.DecodeString(payload)
	if err == nil {
		err = json.Unmarshal(data, &state)
	}
	if err != nil || !bytes.Equal(state.Call, call) || time.Since(state.Asked) > maxWait || !n.spend(state) {
		return nil, err
	}
	state.Answers[len(state.Answers)-1].Allowed = result.Action == "accept"
	return state.Answers, nil
}

// spend reports whether a token is certainly taken back for the first time.
func (n *notary) spend(state callState) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.spent[state.ID] || !state.Asked.After(n.forgotten) {
		return false
	}
	n.spent[state.ID], n.order = true, append(n.order, callState{ID: state.ID, Asked: state.Asked})
	if len(n.order) > maxSpent {
		oldest := n.order[0]
		delete(n.spent, oldest.ID)
		if n.order = n.order[1:]; oldest.Asked.After(n.forgotten) {
			n.forgotten = oldest.Asked
		}
	}
	return true
}

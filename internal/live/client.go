package live

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// This file speaks as much of MCP as it takes to list and to call. The SDK's own client would add hints
// that were not sent, drop tools and keys that it objects to, and sort the properties.

// The latest revision of MCP, and the latest that starts with initialize.
const (
	currentRevision = "2026-07-28"
	sessionRevision = "2025-11-25"
)

// discoveryWait is how long a server has to answer server/discover before it is tried with initialize too.
const discoveryWait = 2 * time.Second

type client struct {
	conn mcp.Connection
	info *jsontree.Value
	// revision is the one that has been agreed on, which each request over HTTP must state.
	revision atomic.Value
	// callHeader has the arguments of a call that its tool wants in headers too.
	callHeader atomic.Pointer[http.Header]

	mu      sync.Mutex
	lastID  int
	waiting map[jsonrpc.ID]chan<- reply
	broken  error
}

type reply struct {
	result *jsontree.Value
	err    error
}

// receive hands each response to its request, until the connection ends.
func (c *client) receive(ctx context.Context) {
	for {
		message, err := c.conn.Read(ctx)
		if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
			response := &jsonrpc.Response{ID: request.ID, Result: json.RawMessage("{}")}
			if request.Method != "ping" {
				response = &jsonrpc.Response{ID: request.ID, Error: &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "toolvet answers no request"}}
			}
			err = c.conn.Write(ctx, response)
		}
		if response, ok := message.(*jsonrpc.Response); ok {
			c.settle(response.ID, reply{jsontree.FromRaw(response.Result), response.Error})
		}
		if err != nil {
			c.mu.Lock()
			c.broken = err
			ids := slices.Collect(maps.Keys(c.waiting))
			c.mu.Unlock()
			for _, id := range ids {
				c.settle(id, reply{err: err})
			}
			return
		}
	}
}

func (c *client) settle(id jsonrpc.ID, r reply) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if waiter := c.waiting[id]; waiter != nil {
		waiter <- r
		delete(c.waiting, id)
	}
}

// send makes a request on a revision, and returns where its one reply will come.
func (c *client) send(ctx context.Context, revision, method string, params *jsontree.Value) <-chan reply {
	if revision >= currentRevision {
		params.Set("_meta", jsontree.Object().SetText(mcp.MetaKeyProtocolVersion, revision).
			Set(mcp.MetaKeyClientInfo, c.info).Set(mcp.MetaKeyClientCapabilities, jsontree.Object()))
	}
	replies := make(chan reply, 1)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.broken != nil {
		replies <- reply{err: c.broken}
		return replies
	}
	c.lastID++
	id, _ := jsonrpc.MakeID(float64(c.lastID)) // a number is an ID
	c.waiting[id] = replies
	go func() {
		if err := c.conn.Write(ctx, &jsonrpc.Request{ID: id, Method: method, Params: params.Raw()}); err != nil {
			c.settle(id, reply{err: err})
		}
	}()
	return replies
}

// connect agrees on a revision, and returns what the server says of itself.
// An older server may ignore server/discover, and a slow one may answer it late, so whichever way succeeds first counts.
func (c *client) connect(ctx context.Context) (*jsontree.Value, error) {
	discovered, impatient := c.send(ctx, currentRevision, "server/discover", jsontree.Object()), time.After(discoveryWait)
	var initialized <-chan reply
	initialize := func() {
		if impatient != nil {
			params := jsontree.Object().SetText("protocolVersion", sessionRevision).Set("capabilities", jsontree.Object()).Set("clientInfo", c.info)
			initialized, impatient = c.send(ctx, sessionRevision, "initialize", params), nil
		}
	}
	var failure error
	for discovered != nil || initialized != nil {
		select {
		case r := <-discovered:
			discovered = nil
			if r.err == nil && slices.Contains(r.result.Get("supportedVersions").StringItems(), currentRevision) {
				return c.afterDiscovery(ctx, r.result, initialized)
			}
			initialize()
		case <-impatient:
			initialize()
		case r := <-initialized:
			initialized, failure = nil, r.err
			if failure == nil {
				return r.result, c.confirm(ctx, r.result)
			}
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return nil, failure
}

// afterDiscovery settles on the current revision, unless an initialize that is already on its way puts the server on an earlier one.
func (c *client) afterDiscovery(ctx context.Context, discovered *jsontree.Value, initialized <-chan reply) (*jsontree.Value, error) {
	if initialized != nil {
		if result, err := c.await(ctx, initialized); err == nil {
			return result, c.confirm(ctx, result)
		}
	}
	c.revision.Store(currentRevision)
	return discovered, nil
}

// confirm ends the handshake that initialize has begun.
func (c *client) confirm(ctx context.Context, result *jsontree.Value) error {
	revision := result.Get("protocolVersion").Str()
	if revision == "" {
		return errors.New("its answer to initialize names no revision")
	}
	c.revision.Store(revision)
	return c.conn.Write(ctx, &jsonrpc.Request{Method: "notifications/initialized"})
}

func (c *client) await(ctx context.Context, replies <-chan reply) (*jsontree.Value, error) {
	select {
	case r := <-replies:
		return r.result, r.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// list returns the items, under a key, of all the pages of a list.
func (c *client) list(ctx context.Context, method, key string) (items []*jsontree.Value, err error) {
	var first *jsontree.Value
	params, seen := jsontree.Object(), make(map[string]bool)
	for {
		page, err := c.await(ctx, c.send(ctx, c.revision.Load().(string), method, params))
		// An empty cursor is a cursor. But many servers write one for the end, and then refuse it or start again.
		wasEmpty := params.Get("cursor") != nil && params.Get("cursor").Text == ""
		_, isRefusal := errors.AsType[*jsonrpc.Error](err)
		if wasEmpty && (isRefusal || jsontree.Equal(page.Get(key), first)) {
			return items, nil
		} else if err != nil {
			return nil, err
		}
		first, items = cmp.Or(first, page.Get(key)), append(items, page.Get(key).Elems()...)
		cursor := page.Get("nextCursor")
		switch {
		case !cursor.Is(jsontree.KindString) || cursor.Text == "" && seen[""]:
			return items, nil
		case seen[cursor.Text]:
			return nil, fmt.Errorf("%s gives the cursor %q twice, and so never ends", method, cursor.Text)
		}
		params, seen[cursor.Text] = jsontree.Object().Set("cursor", cursor), true
	}
}

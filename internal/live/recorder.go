package live

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A recorder keeps each tool as the server wrote it. The SDK's own type would add
// hints that were not sent, drop keys that it does not know, and sort the properties.
type recorder struct {
	mcp.Transport

	mu     sync.Mutex
	tools  map[string]json.RawMessage
	bodies []*bytes.Buffer // of HTTP responses that have not been looked into
}

func (r *recorder) Connect(ctx context.Context) (mcp.Connection, error) {
	conn, err := r.Transport.Connect(ctx)
	return recordedConnection{conn, r}, err
}

type recordedConnection struct {
	mcp.Connection

	recorder *recorder
}

func (c recordedConnection) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := c.Connection.Read(ctx)
	if response, ok := message.(*jsonrpc.Response); ok {
		c.recorder.mu.Lock()
		defer c.recorder.mu.Unlock()
		c.recorder.record(response.Result)
	}
	return message, err
}

// record notes the tools of a result, if it has any. The client reports what is malformed.
func (r *recorder) record(result json.RawMessage) {
	var list struct{ Tools []json.RawMessage }
	if json.Unmarshal(result, &list) != nil {
		return
	}
	for _, tool := range list.Tools {
		var named struct{ Name string }
		if json.Unmarshal(tool, &named) == nil {
			r.tools[named.Name] = tool
		}
	}
}

// recordBody keeps a copy of all that the client reads of a response.
func (r *recorder) recordBody(response *http.Response) {
	r.mu.Lock()
	defer r.mu.Unlock()
	body := new(bytes.Buffer)
	r.bodies = append(r.bodies, body)
	response.Body = struct {
		io.Reader
		io.Closer
	}{io.TeeReader(response.Body, lockedWriter{&r.mu, body}), response.Body}
}

type lockedWriter struct {
	mu *sync.Mutex
	to io.Writer
}

func (w lockedWriter) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.to.Write(p)
}

// tool returns the JSON of a tool that the client has received, or nil if it came in a form that is not looked into.
func (r *recorder) tool(name string) json.RawMessage {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, body := range r.bodies {
		// A body is one message, or events with one on each data line.
		for _, data := range append(bytes.Split(body.Bytes(), []byte("\n")), body.Bytes()) {
			var response struct{ Result json.RawMessage }
			if json.Unmarshal(bytes.TrimPrefix(data, []byte("data:")), &response) == nil {
				r.record(response.Result)
			}
		}
	}
	r.bodies = nil
	return r.tools[name]
}

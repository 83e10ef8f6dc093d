// Package lsptest is a small editor, for the tests and the benchmark of the language server.
package lsptest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"maps"
	"net/url"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/sourcegraph/jsonrpc2"
)

// A Position is a line and a count of UTF-16 code units, both from 0.
type Position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

// A Range is a part of a file.
type Range struct {
	Start Position `json:"start"`
	End   Position `json:"end"`
}

// A Diagnostic is a finding as the server has published it.
type Diagnostic struct {
	Range         Range
	Severity      int
	Code, Message string
}

// A Client talks to one server process.
type Client struct {
	*jsonrpc2.Conn

	// Cmd is the server, and Input its standard input.
	Cmd   *exec.Cmd
	Input io.Writer

	mu            sync.Mutex
	diagnostics   map[string][]Diagnostic // by URI
	shown         []string
	sent, settled int
}

type pipes struct {
	io.Reader
	io.WriteCloser
}

// Start runs a toolvet as the server of a directory.
func Start(ctx context.Context, toolvet, dir string) (*Client, error) {
	c := &Client{Cmd: exec.CommandContext(ctx, toolvet, "lsp"), diagnostics: make(map[string][]Diagnostic)}
	in, inErr := c.Cmd.StdinPipe()
	out, outErr := c.Cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, c.Cmd.Start()); err != nil {
		return nil, err
	}
	c.Input, c.Conn = in, jsonrpc2.NewConn(ctx, jsonrpc2.NewBufferedStream(pipes{out, in}, jsonrpc2.VSCodeObjectCodec{}), c, jsonrpc2.SetLogger(log.New(io.Discard, "", 0)))
	if err := c.Call(ctx, "initialize", map[string]string{"rootUri": URI(dir)}, nil); err != nil {
		return nil, err
	}
	return c, c.Tell("initialized", struct{}{})
}

// URI returns that of a file.
func URI(name string) string {
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(name)}).String()
}

// Handle takes the server's notifications.
func (c *Client) Handle(_ context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) {
	var p struct {
		URI, Message string
		Diagnostics  []Diagnostic
		Changes      int
	}
	if request.Params == nil || json.Unmarshal(*request.Params, &p) != nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	switch request.Method {
	case "textDocument/publishDiagnostics":
		c.diagnostics[p.URI] = p.Diagnostics
	case "window/showMessage":
		c.shown = append(c.shown, p.Message)
	case "$/toolvet/settled":
		c.settled = p.Changes
	}
}

// Tell sends a notification on which the server analyses again.
func (c *Client) Tell(method string, params any) error {
	c.mu.Lock()
	c.sent++
	c.mu.Unlock()
	return c.Notify(context.Background(), method, params)
}

// Edit opens a file with a text, which replaces any that it was open with.
func (c *Client) Edit(name, text string) error {
	return c.Tell("textDocument/didOpen", map[string]any{"textDocument": map[string]string{"uri": URI(name), "text": text}})
}

// Diagnostics returns the latest of each file, by URI.
func (c *Client) Diagnostics() map[string][]Diagnostic {
	c.mu.Lock()
	defer c.mu.Unlock()
	return maps.Clone(c.diagnostics)
}

// Shown returns the messages that the user has been shown.
func (c *Client) Shown() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.shown)
}

// Settle waits until the server has analysed every change.
func (c *Client) Settle() error {
	return c.Await(func() bool {
		c.mu.Lock()
		defer c.mu.Unlock()
		return c.settled == c.sent
	})
}

// Await waits until a condition holds. Its limit only keeps a fault from hanging a test.
func (c *Client) Await(condition func() bool) error {
	const limit = 5 * time.Minute
	for deadline := time.After(limit); !condition(); {
		select {
		case <-c.DisconnectNotify():
			return errors.New("the server has ended")
		case <-deadline:
			return fmt.Errorf("the server has not answered in %v", limit)
		case <-time.After(2 * time.Millisecond):
		}
	}
	return nil
}

// Stop ends the server as an editor would, and fails unless it exits with status 0.
func (c *Client) Stop() error {
	return errors.Join(c.Call(context.Background(), "shutdown", nil, nil), c.Notify(context.Background(), "exit", nil), c.Cmd.Wait())
}

// Package lsp is the language server, which runs beside gopls.
//
// One goroutine takes the editor's messages, and answers each from the last analysis. Another does the analysis:
// after an edit it previews the definitions in the edited file, and then checks the whole module as the command would.
// A further edit cancels it.
package lsp

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"path/filepath"
	"slices"
	"sync"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/toolvet/toolvet/internal/driver/settings"
	"github.com/toolvet/toolvet/internal/support/fault"
)

// Options are what the command line gives.
type Options struct{ Tags, Version string }

type server struct {
	Options

	conn *jsonrpc2.Conn
	// changed has a value while there is a change that no analysis has started on.
	changed chan struct{}

	mu sync.Mutex
	spellings
	open      map[string]text // by file name
	folders   []string        // those that the editor has opened
	modules   []*module
	published map[string][]diagnostic // by URI
	phase     phase
	cancel    context.CancelFunc // ends the analysis in progress
	changes   int                // the notifications so far that may change a finding
	mayWatch  bool               // the editor can tell of changes on disk
}

// A phase is a part of the protocol's lifecycle.
type phase uint8

const (
	starting phase = iota
	running
	shutDown
	abandoned // the editor has said to exit, but not to shut down
)

// codeNotInitialized is the protocol's answer to a request before initialize.
const codeNotInitialized = -32002

// ErrAbandoned says that the editor has said to exit without a shutdown, for which the protocol wants exit status 1.
var ErrAbandoned = errors.New("exit without shutdown")

// Serve talks to an editor until that says to exit, or its input ends.
func Serve(ctx context.Context, in io.Reader, out io.Writer, opts Options) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s := &server{Options: opts, spellings: make(spellings), changed: make(chan struct{}, 1), open: make(map[string]text), cancel: func() {}}
	s.mu.Lock() // no message is handled before there is a connection to answer on
	s.conn = jsonrpc2.NewConn(ctx, &stream{in: bufio.NewReader(in), out: out}, jsonrpc2.HandlerWithError(s.handle).SuppressErrClosed(),
		jsonrpc2.SetLogger(log.New(io.Discard, "", 0)))
	s.mu.Unlock()
	go s.analyzeChanges(ctx)
	select {
	case <-s.conn.DisconnectNotify():
	case <-ctx.Done():
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.phase == abandoned {
		return ErrAbandoned
	}
	return nil
}

func (s *server) handle(ctx context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) (result any, err error) {
	var p params
	if request.Params != nil {
		if err := json.Unmarshal(*request.Params, &p); err != nil {
			return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidParams, Message: err.Error()}
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	caught := fault.Catch(request.Method, func() {
		if request.Notif {
			s.notice(ctx, request.Method, &p)
		} else {
			result, err = s.answer(request.Method, &p)
		}
	})
	if caught != nil {
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInternalError, Message: caught.Error()}
	}
	return result, err
}

func (s *server) answer(method string, p *params) (any, error) {
	name := nameOf(p.TextDocument.URI)
	if s.phase == starting && method != "initialize" {
		return nil, &jsonrpc2.Error{Code: codeNotInitialized, Message: "initialize must come first"}
	}
	if s.phase > running {
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidRequest, Message: "the server has been shut down"}
	}
	switch method {
	case "initialize":
		s.phase = running
		for _, f := range append(p.WorkspaceFolders, folder{p.RootURI}) {
			if dir := s.note(f.URI); dir != "" { // it is on disk
				s.folders = append(s.folders, dir)
			}
		}
		s.mayWatch = p.Capabilities.Workspace.DidChangeWatchedFiles.DynamicRegistration
		return map[string]any{"capabilities": json.RawMessage(capabilities), "serverInfo": map[string]string{"name": "toolvet", "version": s.Version}}, nil
	case "shutdown":
		s.phase = shutDown
		s.cancel()
		return nil, nil
	case "textDocument/codeAction":
		return s.codeActions(name, p.Range, p.Context.Only), nil
	case "textDocument/hover":
		return s.hover(name, p.Position), nil
	case "textDocument/completion":
		return complete(s.open[name], p.Position), nil
	case "workspace/symbol":
		return s.symbols(p.Query), nil
	}
	return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeMethodNotFound, Message: "toolvet does not offer " + method}
}

func (s *server) notice(ctx context.Context, method string, p *params) {
	name := nameOf(p.TextDocument.URI)
	switch method {
	case "initialized":
		if s.mayWatch { // if the editor refuses, a change on disk is still seen at the next edit
			_, _ = s.conn.DispatchCall(ctx, "client/registerCapability", json.RawMessage(watchRequest))
		}
	case "textDocument/didOpen":
		if filepath.Ext(name) == ".go" {
			s.open[name] = text(p.TextDocument.Text)
			s.addModule(filepath.Dir(s.note(p.TextDocument.URI)))
		}
	case "textDocument/didChange":
		s.edit(name, p)
	case "textDocument/didClose":
		delete(s.open, name)
	case "textDocument/didSave", "workspace/didChangeWatchedFiles":
	case "exit":
		if s.phase != shutDown {
			s.phase = abandoned
		}
		_ = s.conn.Close() // it fails only if it is closed
		return
	default:
		return
	}
	s.changes++
	s.cancel()
	select {
	case s.changed <- struct{}{}:
	default:
	}
}

// edit applies changes to an open file. It makes a new text, since an analysis may hold the old one.
func (s *server) edit(name string, p *params) {
	t, isOpen := s.open[name]
	if !isOpen {
		return
	}
	for _, change := range p.ContentChanges {
		start, end := 0, len(t)
		if change.Range != nil {
			start, end = t.offset(change.Range.Start), t.offset(change.Range.End)
		}
		t = slices.Concat(t[:start], text(change.Text), t[max(start, end):])
	}
	s.open[name] = t
}

// findModules starts to watch the modules of the editor's folders. A go.work may have gained one since the last time.
func (s *server) findModules() {
	for _, folder := range s.folders {
		for _, dir := range append(workspaceModules(folder), folder) {
			if target, err := filepath.EvalSymlinks(dir); err == nil {
				s.addModule(target)
			}
		}
	}
}

// addModule starts to watch the module that holds a directory, unless there is none or it is a dependency.
func (s *server) addModule(dir string) {
	root := settings.ModuleRoot(dir)
	if root != "" && !isDependency(root) && !slices.ContainsFunc(s.modules, func(m *module) bool { return m.dir == root }) {
		s.modules = append(s.modules, newModule(root, s.Tags))
	}
}

// notify sends a notification. If that fails, the connection is closing, which ends the server.
func (s *server) notify(method string, params any) {
	_ = s.conn.Notify(context.Background(), method, params)
}

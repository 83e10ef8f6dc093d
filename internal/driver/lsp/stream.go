package lsp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"sync"

	"github.com/sourcegraph/jsonrpc2"
)

// A stream carries messages with their headers. The library's own would end the connection at the first bad one.
type stream struct {
	in *bufio.Reader

	mu  sync.Mutex
	out io.Writer
}

// maxMessage is far above the size of any Go file that people edit.
const maxMessage = 64 << 20

// contentLength is not anchored at its start, so that it finds the next header after a message whose length was wrong.
var contentLength = regexp.MustCompile(`(?i)content-length: *([0-9]+)\s*$`)

// ReadObject decodes the next good message. It answers each bad one with an error.
func (s *stream) ReadObject(v any) error {
	for {
		body, err := s.readBody()
		if err != nil {
			return err
		}
		refusal := &jsonrpc2.Error{Code: jsonrpc2.CodeParseError, Message: fmt.Sprintf("a message must be JSON of at most %d bytes", maxMessage)}
		if bytes.HasPrefix(bytes.TrimSpace(body), []byte("{")) && json.Unmarshal(body, v) == nil {
			return nil
		} else if json.Valid(body) {
			refusal = &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidRequest, Message: "this is neither a request nor a response"}
		}
		if err := s.WriteObject(map[string]any{"jsonrpc": "2.0", "id": nil, "error": refusal}); err != nil {
			return err
		}
	}
}

// readBody returns the next message, or nil for one that is too long.
func (s *stream) readBody() ([]byte, error) {
	length := int64(-1)
	for {
		line, err := s.in.ReadBytes('\n')
		if err != nil {
			return nil, err
		}
		if match := contentLength.FindSubmatch(line); match != nil {
			length, _ = strconv.ParseInt(string(match[1]), 10, 64) // too many digits give the largest number
		} else if length >= 0 && len(bytes.TrimSpace(line)) == 0 {
			break
		}
	}
	if length > maxMessage {
		return nil, nil // the search for the next header passes over it
	}
	body := make([]byte, length)
	_, err := io.ReadFull(s.in, body)
	return body, err
}

func (s *stream) WriteObject(v any) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return jsonrpc2.VSCodeObjectCodec{}.WriteObject(s.out, v)
}

func (s *stream) Close() error { return nil }

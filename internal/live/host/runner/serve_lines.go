package runner

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// serveLines serves one client until its input ends. The SDK ends a session at a message that it cannot read, so those are refused here.
func serveLines(ctx context.Context, server *mcp.Server, input io.Reader, output io.Writer) error {
	out := &sharedWriter{to: output}
	readable, toServer := io.Pipe()
	ended := make(chan error, 2)
	go func() { ended <- server.Run(ctx, &mcp.IOTransport{Reader: readable, Writer: out}) }()
	go func() {
		for lines := bufio.NewReader(input); ; {
			line, err := readLine(lines)
			if fault := faultIn(line); fault != nil {
				refuse(out, line, fault)
			} else if len(line) > 0 {
				_, _ = toServer.Write(append(line, '\n')) // it fails only once the server has ended
			}
			if err != nil {
				ended <- toServer.Close()
				return
			}
		}
	}()
	select {
	case err := <-ended:
		if errors.Is(err, context.Canceled) {
			return nil
		}
		return err
	case <-ctx.Done():
		return nil
	}
}

// maxLine leaves room for the end of the line within the SDK's limit.
const maxLine = mcp.DefaultMaxLineLength - 2

// readLine returns a line without the space around it. Of one that is too long, it keeps just more than the limit.
func readLine(r *bufio.Reader) (line []byte, err error) {
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var part []byte
		part, err = r.ReadSlice('\n')
		if len(line) <= maxLine {
			line = append(line, part...)
		}
	}
	return bytes.TrimSpace(line), err
}

func faultIn(line []byte) error {
	if len(line) > maxLine {
		return fmt.Errorf("the message is over the limit of %d bytes", maxLine)
	}
	messages := []json.RawMessage{line}
	if len(line) == 0 || line[0] == '[' && json.Unmarshal(line, &messages) == nil && len(messages) == 0 {
		return nil
	}
	for _, message := range messages {
		if _, err := jsonrpc.DecodeMessage(message); err != nil {
			return err
		}
	}
	if !json.Valid(line) {
		return errors.New("the line is not one JSON value")
	}
	return nil
}

func refuse(out io.Writer, line []byte, fault error) {
	const maxText = 200 // the SDK's error may quote the whole message
	text := fault.Error()
	answer, _ := json.Marshal(struct { // strings and numbers always encode
		Version string        `json:"jsonrpc"`
		ID      json.Token    `json:"id"`
		Error   jsonrpc.Error `json:"error"`
	}{"2.0", idOf(line), jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: text[:min(len(text), maxText)]}})
	_, _ = out.Write(append(answer, '\n')) // the server finds out if the client is gone
}

// idOf returns the ID of a message, as far as that can be read, or nil. Tokens can be read at any depth.
func idOf(line []byte) json.Token {
	dec := json.NewDecoder(bytes.NewReader(line))
	dec.UseNumber()
	depth, isKey, isID := 0, true, false
	for {
		token, err := dec.Token()
		if err != nil {
			return nil
		}
		switch token {
		case json.Delim('{'), json.Delim('['):
			depth++
		case json.Delim('}'), json.Delim(']'):
			depth, isKey, isID = depth-1, true, false
		default:
			if depth == 1 && isID {
				return token
			} else if depth == 1 {
				isID, isKey = isKey && token == "id", !isKey
			}
		}
	}
}

// A sharedWriter keeps whole the messages of several goroutines, each of which writes one at a time.
type sharedWriter struct {
	mu sync.Mutex
	to io.Writer
}

func (w *sharedWriter) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.to.Write(p)
}

func (*sharedWriter) Close() error { return nil }

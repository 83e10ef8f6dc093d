package live_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/toolvet/toolvet/internal/live"
)

// serveByHand is a server of a kind that the SDK cannot be made into. It ignores server/discover, and its first cursor is empty.
func serveByHand(kind string) {
	const header = `{"name":"header","inputSchema":{"type":"object","properties":{"o":{"type":"object","x-mcp-header":"O"}}}}`
	pages := []string{`"tools":[{"name":"a"}],"nextCursor":""`, `"tools":[{"name":"b"}]`}
	if kind == "careless" {
		pages = []string{`"tools":[{"name":"a"},{"name":"a"},` + header + `],"nextCursor":""`}
	}
	for dec := json.NewDecoder(os.Stdin); ; {
		var request struct {
			ID     json.RawMessage
			Method string
			Params struct{ Cursor *string }
		}
		if dec.Decode(&request) != nil {
			return
		}
		result := pages[0]
		switch {
		case request.Method == "initialize":
			result = `"protocolVersion":"2025-06-18","capabilities":{"tools":{}}`
		case request.Method != "tools/list":
			continue
		case request.Params.Cursor != nil:
			result = pages[len(pages)-1]
		}
		fmt.Printf(`{"jsonrpc":"2.0","id":%s,"result":{%s}}`+"\n", request.ID, result)
	}
}

func TestServersWrittenByHand(t *testing.T) {
	for kind, want := range map[string]string{
		"older":    `^\[a b\] \[\]$`,
		"careless": `^\[a header\] \[tool "a" is listed twice.* tool "header" is dropped by a client over HTTP[^"]*$`,
	} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			listing, err := (&live.Server{Command: []string{os.Args[0], kind}, Timeout: time.Minute}).List(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			if got := fmt.Sprint(slices.Sorted(maps.Keys(listing.Tools)), listing.Faults); !regexp.MustCompile(want).MatchString(got) {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}

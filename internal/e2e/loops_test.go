//go:build integration

package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// TestProviderExamples runs each example, on its real SDK, against a model that asks for the weather and then answers.
func TestProviderExamples(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, flags, asks, answers string }{
		{
			"openai", "-strict",
			`{"choices":[{"message":{"role":"assistant","tool_calls":[{"id":"1","type":"function","function":{"name":"get_weather","arguments":"{\"city\":\"Oslo\",\"unit\":null}"}}]}}]}`,
			`{"choices":[{"message":{"role":"assistant","content":"It is cold."}}]}`,
		},
		{
			"anthropic", "-strict",
			`{"role":"assistant","content":[{"type":"tool_use","id":"1","name":"get_weather","input":{"city":"Oslo"}}]}`,
			`{"role":"assistant","content":[{"type":"text","text":"It is cold."}]}`,
		},
		{
			"gemini", "-strict=false",
			`{"candidates":[{"content":{"role":"model","parts":[{"functionCall":{"name":"get_weather","args":{"city":"Oslo"}}}]}}]}`,
			`{"candidates":[{"content":{"role":"model","parts":[{"text":"It is cold."}]}}]}`,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			requests := make(chan []byte, 10)
			model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				w.Header().Set("Content-Type", "application/json")
				if requests <- body; len(requests) == 1 {
					_, _ = io.WriteString(w, c.asks)
				} else {
					_, _ = io.WriteString(w, c.answers)
				}
			}))
			defer model.Close()
			program := filepath.Join(t.TempDir(), "loop.exe")
			run(t, "examples/providers", "go", "build", "-o", program, "./"+c.name)
			got := process{env: []string{
				"OPENAI_BASE_URL=" + model.URL, "ANTHROPIC_BASE_URL=" + model.URL, "GOOGLE_GEMINI_BASE_URL=" + model.URL,
				"OPENAI_API_KEY=none", "ANTHROPIC_API_KEY=none", "GOOGLE_API_KEY=none", "GOOGLE_GENAI_USE_VERTEXAI=false",
			}}.run(t, program, "How is Oslo?")
			if got != "It is cold.\n" || len(requests) != 2 {
				t.Fatalf("got %q after %d requests", got, len(requests))
			}
			exported := jsontree.FromRaw([]byte(run(t, ".", toolvet, "export", "-format", c.name, c.flags, "./examples/assistant")))
			if sent := jsontree.FromRaw(<-requests).Get("tools"); !jsontree.Equal(sent, exported) {
				t.Errorf("the SDK sends\n%s\nand the export is\n%s", sent, exported)
			}
			if second := string(<-requests); !strings.Contains(second, `{\"temperature\":4}`) {
				t.Errorf("the result is not in %s", second)
			}
		})
	}
}

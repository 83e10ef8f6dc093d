// Package tokens counts what tools cost in a model's context. Only the command may import it, since its vocabulary is large.
package tokens

import (
	"sync"

	"github.com/tiktoken-go/tokenizer/codec"

	"github.com/toolvet/toolvet/internal/output/provider"
	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/manifest"
)

// Caveat goes with any count that is shown.
const Caveat = "counted in o200k_base; other models count differently"

var vocabulary = sync.OnceValue(codec.NewO200kBase)

// Of returns the tokens in the compact JSON of a tool's name, description and input schema, which are what a model is sent.
func Of(e *manifest.Entry) int {
	listed, sent := provider.AsListed(e), jsontree.Object()
	for _, key := range []string{"name", "description", "inputSchema"} {
		sent.Set(key, listed.Get(key))
	}
	return OfText(sent.String())
}

// OfText returns the tokens in a text.
func OfText(text string) int {
	count, _ := vocabulary().Count(text) // it fails only on a time limit, and none is set
	return count
}

// OfTools returns the tokens of each tool in a document, by name.
func OfTools(doc *manifest.Document) map[string]int {
	counts := make(map[string]int)
	for name, e := range doc.Tools {
		counts[name] = Of(e)
	}
	return counts
}

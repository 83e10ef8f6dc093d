package sample

import (
	"context"
	"sync/atomic"

	"github.com/toolvet/toolvet/registry"
)

// A Purge says what to delete.
//
//toolvet:ignore description no model reads it
type Purge struct {
	Dir   string `json:"dir" jsonschema:"default=/home"`
	Depth int    `json:"depth,omitempty" validate:"min=0"`
}

// Purged counts the calls of Wipe that were allowed.
var Purged atomic.Int64

// Wipe asks twice before it deletes.
//
//toolvet:tool name=wipe destructive=false
func Wipe(ctx context.Context, p Purge) error {
	for _, question := range []string{"Delete " + p.Dir + "?", "Really?"} {
		if err := registry.Confirm(ctx, question); err != nil {
			return err
		}
	}
	Purged.Add(1)
	return nil
}

// Attach returns what only looks like a blob.
//
//toolvet:tool name=attach readonly
func Attach() map[string]any {
	return map[string]any{"mimeType": "text/plain", "data": "abcd"}
}

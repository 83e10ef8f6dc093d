package registry

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"reflect"
	"strings"
	"sync"

	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// A Blob is an image, a sound or a file.
type Blob struct {
	// the media type, such as image/png
	MIMEType string `json:"mimeType"`
	// the content, unless that is sent beside the JSON
	Data []byte `json:"data,omitempty" jsonschema_extras:"contentMediaType=*/*"`
}

// A blobWatch tells the blobs in one call's result from the objects that only look like them.
// The result is JSON by then, since middleware may have changed it.
type blobWatch struct {
	mu         sync.Mutex
	sawBlob    bool
	lookalikes map[blobText]bool
}

// blobText is the two strings in the JSON of a blob.
type blobText struct{ mimeType, data string }

type blobWatchKey struct{}

// watch returns a context in which results are shown to w, which may be nil.
func (w *blobWatch) watch(ctx context.Context) context.Context {
	if w == nil && ctx.Value(blobWatchKey{}) == nil {
		return ctx
	}
	return context.WithValue(ctx, blobWatchKey{}, w)
}

func mayHoldBlob(data json.RawMessage) bool { return bytes.Contains(data, []byte(`"mimeType"`)) }

// noteBlobs is told of each value that a function gives, with its JSON.
func noteBlobs(ctx context.Context, value reflect.Value, data json.RawMessage) {
	w, _ := ctx.Value(blobWatchKey{}).(*blobWatch)
	if w == nil || !mayHoldBlob(data) {
		return
	}
	genuine := make(map[blobText]bool)
	findBlobs(value, genuine)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.sawBlob = w.sawBlob || len(genuine) > 0
	eachBlobShape(jsontree.FromRaw(data), func(_ *jsontree.Value, text blobText) { w.lookalikes[text] = !genuine[text] })
}

// findBlobs goes through the parts of a value that encoding/json does, which has found no cycle there.
func findBlobs(v reflect.Value, found map[blobText]bool) {
	if !v.IsValid() || reflect.PointerTo(v.Type()).Implements(reflect.TypeFor[json.Marshaler]()) {
		return
	}
	switch kind := v.Kind(); {
	case v.Type() == reflect.TypeFor[Blob]():
		found[blobText{v.Field(0).String(), base64.StdEncoding.EncodeToString(v.Field(1).Bytes())}] = true
	case kind == reflect.Pointer || kind == reflect.Interface:
		findBlobs(v.Elem(), found)
	case kind == reflect.Struct:
		for field, member := range v.Fields() {
			if (field.IsExported() || field.Anonymous) && field.Tag.Get("json") != "-" {
				findBlobs(member, found)
			}
		}
	case kind == reflect.Map || (kind == reflect.Slice || kind == reflect.Array) && v.Type().Elem().Kind() != reflect.Uint8:
		for _, element := range v.Seq2() {
			findBlobs(element, found)
		}
	}
}

func eachBlobShape(v *jsontree.Value, visit func(*jsontree.Value, blobText)) {
	if mimeType, data := v.Get("mimeType"), v.Get("data"); len(v.Pairs()) == 2 && mimeType.Is(jsontree.KindString) && data.Is(jsontree.KindString) {
		visit(v, blobText{mimeType.Text, data.Text})
		return
	}
	for _, m := range v.Pairs() {
		eachBlobShape(m.Value, visit)
	}
	for _, item := range v.Elems() {
		eachBlobShape(item, visit)
	}
}

// take returns the blobs in a function's result, and deletes their data there.
func (w *blobWatch) take(f *function, result *jsontree.Value) (blobs []Blob) {
	w.mu.Lock()
	defer w.mu.Unlock()
	// Middleware may have answered from a cache, and then only the schema tells.
	if hasBlobInSchema := strings.Contains(f.Entry, `"*/*"`); !w.sawBlob && !hasBlobInSchema {
		return nil
	}
	eachBlobShape(result, func(v *jsontree.Value, text blobText) {
		if data, err := base64.StdEncoding.DecodeString(text.data); err == nil && !w.lookalikes[text] {
			v.Delete("data")
			blobs = append(blobs, Blob{text.mimeType, data})
		}
	})
	return blobs
}

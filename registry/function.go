package registry

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/registry/internal/arguments"
	"github.com/toolvet/toolvet/registry/internal/union"
)

// A function is a binding, made ready to call. It is called through reflection,
// which keeps generated code to a table that names no parameter types.
type function struct {
	Binding

	value   reflect.Value
	fails   bool // its last result is an error
	stream  bool
	aliases []string
	unions  *union.Codec
	schema  func() (*arguments.Schema, error)
}

var (
	contextType = reflect.TypeFor[context.Context]()
	errorType   = reflect.TypeFor[error]()
)

func newFunction(b Binding) (*function, error) {
	f := &function{Binding: b, value: reflect.ValueOf(b.Func)}
	switch {
	case b.Kind != kindGraph && !slices.Contains(callableKinds, b.Kind):
		return nil, errors.New("the kind is not one that this registry knows")
	case f.value.Kind() != reflect.Func || f.value.IsNil():
		return nil, errors.New("there is no function")
	case !json.Valid([]byte(b.Entry)):
		return nil, errors.New("the entry is not JSON")
	case b.Kind == kindGraph: // it is only described
		return f, nil
	}
	if strings.Contains(b.Entry, `"aliases"`) { // to decode every entry would slow the start of a program
		f.aliases = f.entry().Aliases
	}
	f.unions = new(union.Codec)
	for _, u := range b.Unions {
		if err := f.unions.Add(u.Interface, u.Key, u.Variants); err != nil {
			return nil, err
		}
	}
	t := f.value.Type()
	params, results := 0, t.NumOut()
	for param := range t.Ins() {
		if param != contextType && !isRequest(param) {
			params++
		}
	}
	takesOnlyRequest := params == 0 && slices.ContainsFunc(slices.Collect(t.Ins()), isRequest)
	if results > 0 {
		last := t.Out(results - 1)
		f.fails = last.Implements(errorType) && (last.Kind() == reflect.Interface || last.Kind() == reflect.Pointer)
		if f.fails {
			results--
		}
	}
	values := slices.DeleteFunc(slices.Collect(t.Outs())[:results], isResult)
	results = len(values)
	if b.Params == nil && params != 1 && !takesOnlyRequest || b.Params != nil && params != len(b.Params) || results != len(b.Results) && (results > 1 || b.Results != nil) {
		return nil, fmt.Errorf("the function's signature has changed to %s", t)
	}
	f.stream = results == 1 && values[0].PkgPath() == "iter" && strings.HasPrefix(values[0].Name(), "Seq")
	f.schema = sync.OnceValues(func() (*arguments.Schema, error) { return arguments.Compile(f.entry().InputSchema) })
	return f, nil
}

// decode turns valid arguments into the function's parameters.
func (f *function) decode(ctx context.Context, object map[string]any) ([]reflect.Value, error) {
	var in []reflect.Value
	names := f.Params
	for param := range f.value.Type().Ins() {
		var value reflect.Value
		var err error
		switch {
		case param == contextType:
			value = reflect.ValueOf(ctx)
		case isRequest(param):
			value = f.request(ctx, param, object)
		case f.Params == nil:
			value, err = f.unions.Decode(object, cmp.Or(f.Input, param))
		default:
			member, present := object[names[0]]
			value = reflect.Zero(param)
			if present {
				value, err = f.unions.Decode(member, param, names[0])
			}
			names = names[1:]
		}
		if err != nil {
			return nil, err
		}
		in = append(in, value)
	}
	return in, nil
}

// invoke calls the function, and emits its result or each item of it.
func (f *function) invoke(ctx context.Context, in []reflect.Value, emit func(json.RawMessage) bool) error {
	call := f.value.Call
	if f.value.Type().IsVariadic() {
		call = f.value.CallSlice
	}
	out := call(in)
	if f.fails {
		if last := out[len(out)-1]; !last.IsNil() {
			return last.Interface().(error)
		}
		out = out[:len(out)-1]
	}
	if i := slices.IndexFunc(out, func(v reflect.Value) bool { return isResult(v.Type()) }); i >= 0 {
		return f.emitBeside(ctx, out[i], slices.Delete(slices.Clone(out), i, i+1), emit)
	}
	return f.emitResults(ctx, out, emit)
}

func (f *function) emitResults(ctx context.Context, out []reflect.Value, emit func(json.RawMessage) bool) error {
	var result reflect.Value
	switch {
	case len(out) == 0:
		emit(json.RawMessage("null"))
		return nil
	case len(out) > 1:
		return f.emitObject(ctx, out, emit)
	case f.stream:
		return f.iterate(ctx, out[0], emit)
	case out[0].Kind() == reflect.Chan && out[0].Type().ChanDir() == reflect.RecvDir:
		received, err := f.await(ctx, out[0])
		if err != nil {
			return err
		}
		result = received
		if received.Type() == errorType && !received.IsNil() {
			return received.Interface().(error)
		}
	default:
		result = out[0]
	}
	// JSON would put U+FFFD in the place of each bad byte, and a client would take that for the resource.
	if text := reflect.Indirect(result); kinds.Kind(f.Kind).HasURI() && text.Kind() == reflect.String && !utf8.ValidString(text.String()) {
		return fmt.Errorf("the text of %s is not UTF-8; convert it, or return []byte", f.Name)
	}
	data, err := f.encode(ctx, result)
	if err == nil {
		emit(data)
	}
	return err
}

func (f *function) encode(ctx context.Context, result reflect.Value) (json.RawMessage, error) {
	data, err := f.unions.Encode(result)
	if err != nil {
		return nil, fmt.Errorf("encoding the result of %s: %w", f.Name, err)
	}
	noteBlobs(ctx, result, data)
	return data, nil
}

func (f *function) emitObject(ctx context.Context, out []reflect.Value, emit func(json.RawMessage) bool) error {
	object := json.RawMessage("{")
	for i, value := range out {
		data, err := f.encode(ctx, value)
		if err != nil {
			return err
		}
		object = fmt.Appendf(object, "%s:%s,", jsontree.String(f.Results[i]), data)
	}
	object[len(object)-1] = '}'
	emit(object)
	return nil
}

func (f *function) await(ctx context.Context, channel reflect.Value) (reflect.Value, error) {
	if channel.IsNil() {
		return channel, fmt.Errorf("%s returned a nil channel", f.Name)
	}
	chosen, value, received := reflect.Select([]reflect.SelectCase{
		{Dir: reflect.SelectRecv, Chan: channel},
		{Dir: reflect.SelectRecv, Chan: reflect.ValueOf(ctx.Done())},
	})
	if !received && (chosen == 1 || channel.Type().Elem() != errorType) { // to close a channel of errors is to succeed
		return value, cmp.Or(ctx.Err(), fmt.Errorf("%s closed its channel without a result", f.Name))
	}
	return value, nil
}

func (f *function) iterate(ctx context.Context, sequence reflect.Value, emit func(json.RawMessage) bool) (err error) {
	if sequence.IsNil() {
		return nil
	}
	stopped := false
	yield := reflect.MakeFunc(sequence.Type().In(0), func(item []reflect.Value) []reflect.Value {
		var data json.RawMessage
		switch {
		case stopped: // a faulty iterator goes on after it is told to stop
		case len(item) == 2 && !item[1].IsNil():
			err = item[1].Interface().(error)
		default:
			data, err = f.encode(ctx, item[0])
		}
		stopped = stopped || err != nil || ctx.Err() != nil || !emit(data)
		return []reflect.Value{reflect.ValueOf(!stopped)}
	})
	sequence.Call([]reflect.Value{yield})
	return cmp.Or(err, ctx.Err())
}

// This program is the judge of the differential test: it runs the real
// encoding/json on generated types, which are in a file beside it.
package main

import (
	"bytes"
	"encoding/json"
	"log"
	"log/slog"
	"math/big"
	"math/rand/v2"
	"net"
	"net/netip"
	"os"
	"reflect"
	"slices"
	"time"
)

type verdict struct {
	Values []json.RawMessage // the zero value, one with everything set, and some in between
	Errors []string          // for each input, why it did not decode
}

func main() {
	var inputs [][]json.RawMessage
	if err := json.NewDecoder(os.Stdin).Decode(&inputs); err != nil {
		log.Fatal(err)
	}
	verdicts := make([]verdict, len(generated))
	for i, t := range generated {
		for round := range 6 {
			value := reflect.New(t).Elem()
			if round > 0 {
				filler{rand.New(rand.NewPCG(uint64(i), uint64(round))), round == 1}.fill(value, 0, []reflect.Type{t})
			}
			data, err := json.Marshal(value.Interface())
			if err != nil {
				log.Fatalf("%s: %v", t, err)
			}
			verdicts[i].Values = append(verdicts[i].Values, data)
		}
		for _, input := range inputs[i] {
			dec := json.NewDecoder(bytes.NewReader(input))
			dec.DisallowUnknownFields()
			message := ""
			if err := dec.Decode(reflect.New(t).Interface()); err != nil {
				message = err.Error()
			}
			verdicts[i].Errors = append(verdicts[i].Errors, message)
		}
	}
	if err := json.NewEncoder(os.Stdout).Encode(verdicts); err != nil {
		log.Fatal(err)
	}
}

var samples = []any{
	time.Unix(1e9, 5).UTC(), *big.NewInt(-7), *big.NewRat(1, 3), *big.NewFloat(1.5), net.IPv4(192, 0, 2, 1), slog.LevelWarn + 1,
	netip.MustParseAddr("::1"), netip.MustParsePrefix("10.0.0.0/8"), netip.MustParseAddrPort("10.0.0.1:80"),
	json.RawMessage(`{"raw":[1]}`), json.Number("-1.5e3"),
}

type filler struct {
	*rand.Rand

	all bool
}

func (f filler) fill(v reflect.Value, depth int, embedding []reflect.Type) {
	if depth > 4 || !f.all && f.IntN(4) == 0 {
		return
	}
	for _, sample := range samples {
		if v.Type() == reflect.TypeOf(sample) {
			v.Set(reflect.ValueOf(sample))
			return
		}
	}
	switch t := v.Type(); {
	case v.CanInt():
		v.SetInt(-1 << (t.Bits() - 1) >> f.IntN(t.Bits()))
	case v.CanUint():
		v.SetUint(^uint64(0) >> (64 - t.Bits()) >> f.IntN(t.Bits()))
	case v.CanFloat():
		v.SetFloat([]float64{0.5, -3, 1e30, 1e-9}[f.IntN(4)])
	case t.Kind() == reflect.Bool:
		v.SetBool(true)
	case t.Kind() == reflect.String:
		v.SetString([]string{"a", "é<\"\n", "red"}[f.IntN(3)])
	case t.Kind() == reflect.Interface:
		v.Set(reflect.ValueOf([]any{1, "a", []int{1}}[f.IntN(3)]))
	case t.Kind() == reflect.Pointer:
		v.Set(reflect.New(t.Elem()))
		f.fill(v.Elem(), depth, embedding)
	case t.Kind() == reflect.Slice, t.Kind() == reflect.Array:
		if t.Kind() == reflect.Slice {
			v.Set(reflect.MakeSlice(t, 1, 1))
		}
		for i := range v.Len() {
			f.fill(v.Index(i), depth+1, nil)
		}
	case t.Kind() == reflect.Map:
		key, elem := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
		f.fill(key, depth+1, nil)
		f.fill(elem, depth+1, nil)
		v.Set(reflect.MakeMap(t))
		v.SetMapIndex(key, elem)
	case t.Kind() == reflect.Struct:
		for i := range t.NumField() {
			field, typ := reflect.NewAt(t.Field(i).Type, v.Field(i).Addr().UnsafePointer()).Elem(), t.Field(i).Type
			if typ.Kind() == reflect.Pointer {
				typ = typ.Elem()
			}
			switch {
			case !t.Field(i).Anonymous:
				f.fill(field, depth+1, nil)
			case depth == 0 && !slices.Contains(embedding, typ) && (t.Field(i).Tag.Get("json") + ",")[0] == ',':
				f.fill(field, depth, append(slices.Clip(embedding), typ))
			default:
				f.fill(field, depth+1, nil)
			}
		}
	}
}

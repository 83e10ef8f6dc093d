package signature

import (
	"context"
	"encoding/json"
	"io/fs"
	"iter"
)

type Args struct{ N int }

type Other struct{ N int }

type Box[T any] struct{}

//toolvet:tool
func Generic[T any](v T) {} // want `is generic`

//toolvet:tool
func (Box[T]) Method() {} // want `is generic`

//toolvet:tool
func Unnamed(context.Context, string) {} // want `no name for its argument 1, of type string`

//toolvet:tool
func Blank(a int, _ bool) {} // want `no name for its argument 2, of type bool`

//toolvet:tool
func Callback() func() { return nil } // want `returns func\(\), which has no JSON form`

//toolvet:tool
func TwoWay() chan int { return nil } // want `returns chan int, which has no JSON form`

//toolvet:tool
func Pairs() iter.Seq2[int, string] { return nil } // want `which has no JSON form`

//toolvet:tool
func Several() (int, string) { return 0, "" } // want `several results, not all of them named`

//toolvet:tool
func ErrorFirst() (error, int) { return nil, 0 } // want `error that is not its last result`

//toolvet:tool input=Args
func Mismatch(o Other) {} // want `input=signature.Args, which the function cannot receive`

//toolvet:tool input=Args
func Deaf() {} // want `cannot receive`

//toolvet:tool input=[]int
func NoObject(v any) {} // want `arguments are always an object`

//toolvet:tool output=Args
func WrongResult() string { return "" } // want `output=signature.Args, which the function cannot return`

//toolvet:tool
func init() {} // want `nothing can call`

// The rest are fine.

//toolvet:tool
func UnnamedObject(context.Context, *Args) (count int, label string, err error) { return }

//toolvet:tool input=Args output=Args
func Raw(raw json.RawMessage) (map[string]any, *fs.PathError) { return nil, nil }

//toolvet:tool input=Args output=Other
func Loose(v any) <-chan any { return nil }

//toolvet:tool
func Stream(words ...string) iter.Seq2[Args, error] { return nil }

package jsontype

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"math/big"
	"net/url"
	"time"
	"unsafe"

	"example.com/suite/shared"
)

type Key struct{ A, B int }

type Inner struct {
	Done chan bool // want `tool "Refused": field Bad.Items.Done has type chan bool, which JSON cannot carry; tag it`
}

type Bad struct {
	Items   []map[string]*Inner
	Call    func()          // want `has type func\(\)`
	Complex complex128      // want `has type complex128`
	Pointer unsafe.Pointer  // want `has type unsafe.Pointer`
	ByFloat map[float64]int // want `keys of type float64`
	ByKey   map[Key]int     // want `keys of type jsontype.Key`
	Printer fmt.Stringer    // want `an interface with methods`
	Quote   int             `json:"it's"`         // want `JSON name "it's", which Go releases read differently`
	Stamp   time.Time       `json:",format:unix"` // want `option "format:unix", which Go 1.26 ignores`
	Level   slog.Level      `json:",string"`      // want `Go releases combine differently`
	Count   Count           `json:",string"`      // want `a named pointer type, which Go releases combine differently`
	Skipped chan int        `json:"-"`
	private func()
}

//toolvet:tool
func Refused(in Bad) {}

//toolvet:tool
func Elsewhere() shared.Job { return shared.Job{} }

//toolvet:tool
func Plain(done chan int, n int) {} // want `parameter done has type chan int.*use another type`

type Money struct{ cents int }

func (Money) MarshalJSON() ([]byte, error) { return nil, nil }

//toolvet:schema {"type": "string"}
type Stated struct{ cents int }

func (Stated) MarshalJSON() ([]byte, error) { return nil, nil }

type Opaque struct{ a, b int }

type Result struct {
	Price   Money // want `whose MarshalJSON method toolvet cannot read.*//toolvet:schema on the type or the field`
	Cost    Stated
	Opaque  Opaque  // want `a struct with no JSON fields`
	Err     error   // want `mostly written as {}`
	Big     big.Int // want `pointer receiver`
	Nothing struct{}
	Printer fmt.Stringer
	Elapsed time.Duration
	Raw     json.RawMessage
	Link    url.URL
	//toolvet:schema {"type": "number"}
	Tax Money
}

type hidden struct{ N int }

type Wait struct {
	*hidden // want `embedded pointer to an unexported struct`

	For   time.Duration //no:doc // want `is a time.Duration, which JSON counts in nanoseconds`
	Exact time.Duration // in nanoseconds
	Step  time.Duration // in seconds
}

func (w Wait) step() time.Duration { return w.Step * time.Second }

//toolvet:tool
func Doubtful(w Wait) Result { return Result{} }

type Count *int

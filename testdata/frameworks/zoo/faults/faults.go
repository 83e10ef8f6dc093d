// Package faults has one type for each way that a framework can fail, and some that only look as if they would.
package faults

import (
	"encoding/json"
	"fmt"
	"math/big"
	"net/netip"
	"net/url"
	"os"
	"reflect"
	"strconv"
	"strings"
	"time"
)

type (
	Fine struct {
		V string    `json:"v"`
		T time.Time `json:"t,omitempty"`
	}
	KeywordTag struct {
		V string `json:"v" jsonschema:"description=The value"`
	}
	EmptyTag struct {
		V string `json:"v" jsonschema:""`
	}
	Recursive struct {
		V []Recursive `json:"v"`
	}
	Channel struct {
		V chan int `json:"v,omitempty"`
	}
	IntKeys struct {
		V map[int]string `json:"v"`
	}
	EmbeddedTime struct {
		time.Time
	}
	Inner struct {
		N int `json:"n"`
	}
	NamedEmbed struct {
		Inner `json:"v"`
	}
	PlainEmbed struct {
		Inner
	}
	NilEmbed struct {
		*Inner
	}
	Untagged struct {
		UserID int
	}
	Quoted struct {
		V int `json:"v,string"`
	}
	Map struct {
		V map[string]int `json:"v"`
	}
	Omitted struct {
		V map[string]int `json:"v,omitempty"`
	}
	Slice struct {
		V []int `json:"v"`
	}
	Raw struct {
		V json.RawMessage `json:"v"`
	}
	Bytes struct {
		V []byte `json:"v"`
	}
	Addr struct {
		V netip.Addr `json:"v"`
	}
	Big struct {
		V *big.Int `json:"v"`
	}
	Number struct {
		V json.Number `json:"v"`
	}
	Link struct {
		V url.URL `json:"v"`
	}
	Lenient struct {
		V Flexible `json:"v"`
	}
)

// Flexible was written to take "7" as well as 7.
type Flexible int

func (f *Flexible) UnmarshalJSON(data []byte) error {
	n, err := strconv.Atoi(strings.Trim(string(data), `"`))
	*f = Flexible(n)
	return err
}

// Main lists the cases, or runs the one that is named. A case that fails ends the program with an error.
func Main(cases map[string]func() error) {
	if len(os.Args) == 1 {
		for name := range cases {
			fmt.Println(name)
		}
	} else if err := cases[os.Args[1]](); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

// Received fails if a handler got nothing of arguments that were not empty.
func Received(in any, args string) error {
	if args != "{}" && reflect.ValueOf(in).IsZero() {
		return fmt.Errorf("the arguments %s were dropped", args)
	}
	return nil
}

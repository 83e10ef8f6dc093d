// Package sample has marked functions for the registry's tests to call.
package sample

import (
	"context"
	"errors"
	"iter"
	"net/netip"
	"runtime"
	"time"
)

//go:generate go run github.com/toolvet/toolvet/cmd/toolvet gen .

var errFailed = errors.New("it failed")

// Paging has a default.
type Paging struct {
	Size int `json:"size" jsonschema:"default=20,minimum=1"` // items on a page
}

// Query has defaults at every depth.
//
//toolvet:ignore description no model reads it
type Query struct {
	Limit  int               `json:"limit" jsonschema:"default=10"`
	Paging Paging            `json:"paging,omitzero"`
	Pages  []Paging          `json:"pages,omitempty"`
	ByName map[string]Paging `json:"by_name,omitempty"`
	Next   *Query            `json:"next,omitempty"`
	Note   *string           `json:"note,omitempty"`
	ID     uint64            `json:"id,omitempty"`
	Extra  any               `json:"extra,omitempty"`
}

// Echo returns its arguments.
//
//toolvet:tool name=echo
func Echo(q *Query) Query { return *q }

// Route has parts whose faults are hard to place.
//
//toolvet:ignore description no model reads it
type Route struct {
	Host  string         `json:"host" jsonschema:"oneof_required=by_name"`
	Addr  netip.Addr     `json:"addr" jsonschema:"oneof_required=by_address"`
	Hops  []netip.Prefix `json:"hops,omitempty"`
	Costs map[uint]int   `json:"costs,omitempty"`
}

// Trace only takes its arguments.
//
//toolvet:tool name=trace
func Trace(Route) {}

// Act ends in the way that it is told to.
//
//toolvet:tool name=act
//toolvet:param how "the way to end" enum=return,fail,panic,exit,block,sleep
func Act(ctx context.Context, how string) error {
	switch how {
	case "fail":
		return errFailed
	case "panic":
		panic("on purpose")
	case "exit":
		runtime.Goexit()
	case "block":
		<-ctx.Done()
		return ctx.Err()
	case "sleep":
		time.Sleep(time.Minute)
	}
	return nil
}

// Later answers on a channel, or fails to.
//
//toolvet:tool name=later
//toolvet:param how "what to do with the channel" enum=send,close,nil,never
func Later(how string) <-chan string {
	answer := make(chan string, 1)
	switch how {
	case "send":
		answer <- "sent"
	case "close":
		close(answer)
	case "nil":
		return nil
	}
	return answer
}

// Finish says on a channel whether it failed.
//
//toolvet:tool name=finish
//toolvet:param fail "whether to"
func Finish(fail bool) <-chan error {
	outcome := make(chan error, 1)
	if fail {
		outcome <- errFailed
	}
	close(outcome)
	return outcome
}

// Count yields the numbers from 1.
//
//toolvet:tool name=count
//toolvet:param to "the last number"
//toolvet:param failAt "the number to fail at" name=fail_at optional
//toolvet:param pause "whether to wait a second before each" optional
func Count(to, failAt int, pause bool) iter.Seq2[int, error] {
	return func(yield func(int, error) bool) {
		for n := 1; n <= to; n++ {
			if pause {
				time.Sleep(time.Second)
			}
			if n == failAt {
				yield(0, errFailed)
				return
			}
			if !yield(n, nil) {
				return
			}
		}
	}
}

// Ratio may return what JSON has no number for.
//
//toolvet:tool name=ratio
//toolvet:param a "the dividend"
//toolvet:param b "the divisor"
func Ratio(a, b float64) float64 { return a / b }

package handling

import (
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
)

// This file follows arguments through channels. A handler often waits for its own goroutine:
//
//	done := make(chan string)
//	go func() { done <- search(query) }()
//	text := <-done   // not known, but made of query
//
// What it sends on any other channel goes to a worker that is out of sight, and that may do anything with it.

// The notes on the unknown values that have to do with channels.
type (
	// An ownChannel is one that the call has made. It keeps the marks of all that has been sent on it.
	ownChannel struct{ marks eval.Marks }
	// A sender is the function whose call stands for a send statement. Its channel is nil if the call has not made that.
	sender struct{ to *ownChannel }
	// received is on a value that has come from a channel.
	received struct{}
)

// noteOf returns the note on a value, and whether the value is unknown and has a note of that type.
func noteOf[T any](u *eval.Unknown) (note T, ok bool) {
	if u != nil {
		note, ok = u.Note.(T)
	}
	return note, ok
}

func (r *recorder) makeChannel() eval.Value {
	u := r.m.Unknown("a channel")
	u.NonZero, u.Note = true, new(ownChannel)
	return u
}

// useChannel returns the unknown result of a receive or of a select, or the function that sends.
func (r *recorder) useChannel(operation string, operands []eval.Value) eval.Value {
	r.record.Synchronizes = true
	var own *ownChannel
	if len(operands) > 0 {
		channel, _ := r.m.Resolve(operands[0]).(*eval.Unknown)
		own, _ = noteOf[*ownChannel](channel)
	}
	u := r.m.Unknown(operation, operands...)
	u.Why.Outcome, u.Note = true, received{}
	if operation == ir.SendTo {
		u.Note = sender{own}
	} else if own != nil {
		u.Marks = u.Marks.Union(own.marks)
	}
	return u
}

// send makes the call that stands for a send statement.
func (r *recorder) send(c *eval.Call, own *ownChannel) eval.Value {
	marks := c.MarksOf(c.Args...)
	r.store(marks)
	if own != nil {
		own.marks = own.marks.Union(r.sources.withoutWhole(marks))
	}
	isJob := r.sources.keysOn(marks) != nil || c.Code(Unboxed(r.m, c.Arg(1))) != nil
	if own == nil && isJob && !r.isInMiddleware {
		r.record.Unfollowed = append(r.record.Unfollowed, Unfollowed{Location: here(r.m), Arguments: r.sources.keysIn(marks)})
	}
	if own == nil { // the worker may run a function that it is sent, and write through a pointer
		r.m.Escape(c.Args...)
	}
	return c.Result()
}

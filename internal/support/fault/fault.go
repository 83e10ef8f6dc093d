// Package fault keeps a bug in toolvet from ending a run with a stack trace, or from passing for success.
package fault

import (
	"fmt"
	"path"
	"runtime"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// An Error is a panic in toolvet's own code.
type Error struct {
	// During says what toolvet was doing, as in "the handler pass of example.com/server".
	During string
	// At is the file and line of toolvet's at which it happened.
	At    string
	Cause any
}

func (e *Error) Error() string {
	cause, _, _ := strings.Cut(fmt.Sprint(e.Cause), "\n")
	return fmt.Sprintf("a fault in toolvet itself, not in your code, stopped %s: %s, at %s; please report it", e.During, cause, e.At)
}

// Catch runs some work, and returns the panic that ends it, or nil.
func Catch(during string, work func()) (caught *Error) {
	defer func() {
		if cause := recover(); cause != nil {
			caught = &Error{during, site(), cause}
		}
	}()
	work()
	return nil
}

// site returns the innermost place in toolvet's code on the stack of a panic.
func site() string {
	callers := make([]uintptr, 64)
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers)])
	for {
		frame, more := frames.Next()
		if strings.Contains(frame.Function, "toolvet/toolvet/") || !more {
			return fmt.Sprintf("%s/%s:%d", path.Base(path.Dir(frame.File)), path.Base(frame.File), frame.Line)
		}
	}
}

// A Run is the function of an analyzer.
type Run = func(*analysis.Pass) (any, error)

// Guard returns an analyzer's function with a panic as its error, which every driver reports in one line.
func Guard(run Run) Run {
	return func(pass *analysis.Pass) (result any, err error) {
		if caught := Catch("the "+pass.Analyzer.Name+" pass of "+pass.Pkg.Path(), func() { result, err = run(pass) }); caught != nil {
			return nil, caught
		}
		return result, err
	}
}

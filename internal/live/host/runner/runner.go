// Package runner is the body of the program that toolvet call and toolvet serve build. Its
// source is copied into that program, so it imports only what any module can.
package runner

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strconv"
	"syscall"
	"time"

	"github.com/toolvet/toolvet/registry"
)

// The environment variables by which toolvet hands the program two pipes, each as the number of a descriptor or handle.
const (
	// OutputVariable has the pipe for the result or the protocol. The program's standard output is toolvet's standard error.
	OutputVariable = "TOOLVET_OUTPUT"
	// ParentVariable has a pipe that is closed when toolvet ends, or wants the program to.
	ParentVariable = "TOOLVET_PARENT"
)

// GracePeriod is how long the functions in flight have to return, once they have been cancelled.
const GracePeriod = 5 * time.Second

// The exit statuses, which are toolvet's own.
const (
	exitFailed = 1
	exitBroken = 2
)

// A Binder registers the marked methods of one package.
type Binder = func(context.Context, *registry.Registry) error

// A Job does the program's work, until that is done or ctx is. It returns the exit status.
type Job = func(ctx context.Context, output io.Writer) (int, error)

// Main runs a job, lets its functions clean up, and exits.
func Main(job Job, binders ...Binder) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	output, parent := inherited(OutputVariable), inherited(ParentVariable)
	go func() {
		_, _ = io.Copy(io.Discard, parent) // however it ends, toolvet is gone
		stop()
		time.Sleep(2 * GracePeriod) // a constructor may be deaf to its context
		os.Exit(exitBroken)
	}()
	status, err := exitBroken, bind(ctx, binders)
	if err == nil {
		status, err = job(ctx, output)
	}
	if err != nil && ctx.Err() == nil {
		fmt.Fprintln(os.Stderr, "toolvet:", err)
	}
	grace, cancel := context.WithTimeout(context.Background(), GracePeriod)
	if registry.Default.Shutdown(grace) != nil {
		fmt.Fprintf(os.Stderr, "toolvet: a function has not returned %v after it was cancelled\n", GracePeriod)
	}
	cancel()
	os.Exit(status)
}

func bind(ctx context.Context, binders []Binder) error {
	for _, bind := range binders {
		if err := bind(ctx, registry.Default); err != nil {
			return err
		}
	}
	return nil
}

func inherited(variable string) *os.File {
	number, _ := strconv.ParseUint(os.Getenv(variable), 10, 64) // toolvet has set it
	_ = os.Unsetenv(variable)
	keepFromChildren(syscall.CloseOnExec, number)
	return os.NewFile(uintptr(number), variable)
}

// keepFromChildren is generic because Windows and Unix give descriptors different types.
func keepFromChildren[T ~int | ~uintptr](closeOnExec func(T), number uint64) { closeOnExec(T(number)) }

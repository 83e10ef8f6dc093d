package host

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/toolvet/toolvet/internal/live/host/runner"
)

// A Process is a built program, with the streams of toolvet's own.
type Process struct {
	Executable, Dir string
	Stdin           io.Reader
	Stdout, Stderr  io.Writer
	// Started is called once the executable's file is no longer needed, where the system lets it be removed.
	Started func()
}

// Run runs the program for a job. When ctx is done, it asks the program to end, and waits for that.
func (p Process) Run(ctx context.Context, job Job) error {
	output, outputEnd, err := os.Pipe()
	if err != nil {
		return err
	}
	defer output.Close() //nolint:errcheck // It is only read.
	parentEnd, parent, err := os.Pipe()
	if err != nil {
		return errors.Join(err, outputEnd.Close())
	}
	defer parent.Close() //nolint:errcheck // Nothing is written to it.

	cmd := exec.CommandContext(ctx, p.Executable)
	// Whatever the program prints, even from its first initializer, must not mix with the result or the protocol.
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = p.Dir, p.Stdin, p.Stderr, p.Stderr
	cmd.Cancel, cmd.WaitDelay = parent.Close, runner.GracePeriod+time.Second
	cmd.Env = append(cmd.Environ(), runner.ArgumentsVariable+"="+job.Arguments)
	err = errors.Join(inherit(cmd, runner.OutputVariable, outputEnd), inherit(cmd, runner.ParentVariable, parentEnd))
	if err == nil {
		err = cmd.Start()
	}
	err = errors.Join(err, outputEnd.Close(), parentEnd.Close())
	if err != nil {
		return err
	}
	p.Started()
	if _, err := io.Copy(p.Stdout, output); err != nil { // nobody is listening
		_ = errors.Join(output.Close(), parent.Close(), cmd.Wait())
		return err
	}
	return cmd.Wait()
}

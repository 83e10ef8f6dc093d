package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"

	"github.com/toolvet/toolvet/internal/live/host"
	"github.com/toolvet/toolvet/internal/output/gen"
)

// This file builds and runs the program behind serve, and behind call for a marked function.

func (c *cli) serve(flags *flag.FlagSet) func(context.Context, []string) error {
	c.loadFlags(flags)
	var job host.Job
	flags.Func("http", "serve over HTTP at this `address` on loopback, such as :8080, and not on standard input and output", func(address string) (err error) {
		job.Address, err = host.Loopback(address)
		return err
	})
	flags.BoolVar(&job.Agents, "agents", false, "serve each agent as a tool too")
	flags.BoolVar(&job.Confirm, "confirm", false, "ask the user before each call of a tool that is marked neither readonly nor destructive=false")
	flags.BoolVar(&job.Meta, "meta", false, "list the values of meta directives as _meta")
	return func(ctx context.Context, patterns []string) error { return c.host(ctx, job, patterns) }
}

// host builds a program for a job, and runs it.
func (c *cli) host(ctx context.Context, job host.Job, patterns []string) error {
	c.config.Forgive = gen.Forgive
	result, err := c.analyze(ctx, patterns)
	if err == nil {
		err = c.checkPrograms(result, "run")
	}
	if err != nil {
		return err
	}
	program, err := host.New(result.Packages, job)
	if err != nil {
		return err
	}
	for _, skipped := range program.Skipped {
		c.note("%s", skipped)
	}
	if err := program.CheckJob(job, result.Packages); err != nil {
		return err
	}
	temp, err := os.MkdirTemp("", "toolvet")
	if err != nil {
		return err
	}
	defer os.RemoveAll(temp)
	executable, err := program.Build(ctx, c.config.Dir, c.config.Tags, temp)
	if err != nil {
		return err
	}
	process := host.Process{Executable: executable, Dir: c.config.Dir, Stdin: c.stdin, Stdout: c.stdout, Stderr: c.stderr}
	process.Started = func() { _ = os.RemoveAll(temp) } // so that nothing is left even if toolvet is killed
	err = process.Run(ctx, job)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == exitFindings {
		return errFindings
	} else if err != nil {
		return fmt.Errorf("the program ended: %w", err)
	}
	return nil
}

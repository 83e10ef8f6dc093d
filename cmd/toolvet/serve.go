package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"slices"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/driver"
	"github.com/toolvet/toolvet/internal/live/host"
	"github.com/toolvet/toolvet/internal/output/gen"
	"github.com/toolvet/toolvet/internal/support/spell"
	"github.com/toolvet/toolvet/internal/support/uri"
)

// This file builds and runs the program behind serve, and behind call for a marked function.

func (c *cli) serve(flags *flag.FlagSet) func(context.Context, []string) error {
	c.loadFlags(flags)
	var job host.Job
	flags.Func("http", "serve over HTTP at this `address` on loopback, such as :8080, and not on standard input and output", func(address string) (err error) {
		job.Address, err = loopback(address)
		return err
	})
	flags.BoolVar(&job.Agents, "agents", false, "serve each agent as a tool too")
	flags.BoolVar(&job.Confirm, "confirm", false, "ask the user before each call of a tool that is marked neither readonly nor destructive=false")
	flags.BoolVar(&job.Meta, "meta", false, "list the values of meta directives as _meta")
	return func(ctx context.Context, patterns []string) error { return c.host(ctx, job, patterns) }
}

// loopback returns an address with its host made explicit. It refuses any other host, since the server has no authorization.
func loopback(address string) (string, error) {
	name, port, err := net.SplitHostPort(address)
	if err != nil {
		return "", errors.New("write :PORT, or 127.0.0.1:PORT")
	}
	if name == "" || name == "localhost" {
		name = "127.0.0.1"
	}
	if ip, err := netip.ParseAddr(name); err != nil || !ip.IsLoopback() {
		return "", errors.New("toolvet serves only on loopback, since anyone who reaches it can run the tools")
	}
	return net.JoinHostPort(name, port), nil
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
	if err := hasWork(program, job, result); err != nil {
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

// hasWork fails if a program lacks the function to call, or has none to serve.
func hasWork(program *host.Program, job host.Job, result *driver.Result) error {
	var names []string
	var registered *entry.Entry
	for _, pkg := range result.Packages {
		for _, e := range pkg.Declared.Entries {
			if !e.Marked() && e.MCP && job.Call != "" && (e.AnswersTo(job.Call) || e.Kind == kinds.Template && uri.Matches(e.ID(), job.Call)) {
				registered = e
			}
			if !e.Marked() || e.Kind == kinds.Graph {
				continue
			}
			names = append(names, e.Name)
			if isMeant := job.Call == "" || e.AnswersTo(job.Call); isMeant && slices.Contains(program.Names, e.Name) {
				return nil
			}
		}
	}
	switch {
	case job.Call == "":
		return errors.New("there is no marked function to serve")
	case registered != nil:
		return fmt.Errorf("%s is registered with %s, so only its own server can run it; add the command that starts that, as in -- go run ., or give its -url",
			registered.Label(), registered.Source.Framework)
	case program.Skipped != nil:
		return fmt.Errorf("%q cannot be called", job.Call)
	}
	return fmt.Errorf("no marked function is named %q%s", job.Call, spell.Hint(job.Call, names, "; toolvet list has the names"))
}

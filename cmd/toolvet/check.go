package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"

	"github.com/toolvet/toolvet/internal/driver"
	"github.com/toolvet/toolvet/internal/driver/baseline"
	"github.com/toolvet/toolvet/internal/driver/fix"
	"github.com/toolvet/toolvet/internal/driver/gate"
	"github.com/toolvet/toolvet/internal/driver/load"
	"github.com/toolvet/toolvet/internal/driver/report"
	"github.com/toolvet/toolvet/internal/support/atomicfile"
)

// checkOptions are the flags of check that are no settings.
type checkOptions struct {
	fix, diff, json, sarif bool
	root, writeBaseline    string
	settings               *settingFlags
}

func (c *cli) check(flags *flag.FlagSet) func(context.Context, []string) error {
	c.loadFlags(flags)
	opts := &checkOptions{settings: c.checkFlags(flags).withGate()}
	flags.BoolVar(&opts.fix, "fix", false, "apply the suggested fixes, and report what is left")
	flags.BoolVar(&opts.diff, "diff", false, "print the suggested fixes as a diff, and change nothing")
	flags.BoolVar(&opts.json, "json", false, "write the findings as JSON")
	flags.BoolVar(&opts.sarif, "sarif", false, "write the findings as SARIF 2.1.0")
	flags.StringVar(&opts.root, "root", "", "the `dir` that the paths of findings are relative to, if not that of -C")
	flags.StringVar(&opts.writeBaseline, "write-baseline", "", "record the findings in `file`, and report none")
	return func(ctx context.Context, patterns []string) error {
		if err := c.refuseBadCheck(opts); err != nil {
			return err
		}
		// After a fault of toolvet's own, the other findings are still shown. A baseline would lack some, and is not written.
		verdict, ownFault := c.judge(ctx, opts, patterns)
		if ownFault != nil && (verdict == nil || opts.writeBaseline != "") {
			return ownFault
		}
		if opts.writeBaseline != "" {
			if err := atomicfile.Write(c.path(opts.writeBaseline), baseline.Format(verdict.Findings)); err != nil {
				return err
			}
			c.note("findings recorded in %s: %d", opts.writeBaseline, len(verdict.Findings))
			verdict.RecordAll()
		}
		for _, message := range verdict.Obsolete {
			c.note("%s", message)
		}
		if err := cmp.Or(c.printFindings(verdict, opts), ownFault); err != nil {
			return err
		}
		unread := report.NotRead(verdict.Result, load.SkippedModules(c.config.Dir, patterns, verdict.NamedDirs()))
		if unread != "" {
			c.note("%s", unread)
		}
		if report.IsTerminal(c.stdout) && countSet(opts.diff, opts.json, opts.sarif) == 0 {
			c.note("%s", report.Summary(verdict.Result, verdict.Recorded))
		}
		if verdict.Fails || unread != "" && verdict.DemandsAll {
			return errFindings
		}
		return nil
	}
}

// refuseBadCheck fails if the flags do not go together.
func (c *cli) refuseBadCheck(opts *checkOptions) error {
	switch {
	case countSet(opts.diff, opts.json, opts.sarif) > 1:
		return errors.New("-diff, -json and -sarif all write to standard output; give one")
	case opts.settings.given.Budget < 0:
		return errors.New("-budget is a number of tokens, and cannot be negative")
	case opts.settings.given.Baseline != "" && opts.writeBaseline != "":
		return errors.New("-baseline reads a file and -write-baseline writes one; give one")
	case isSource(c.path(opts.writeBaseline)):
		return fmt.Errorf("-write-baseline names %s, which is part of a Go program; name another file", opts.writeBaseline)
	}
	return nil
}

// judge runs the checks, and applies or previews their fixes if that is asked for.
func (c *cli) judge(ctx context.Context, opts *checkOptions, patterns []string) (*gate.Verdict, error) {
	session := &fix.Session{Dir: c.config.Dir, Note: c.note, Check: func(read func(string, []byte)) (*gate.Verdict, error) {
		job := driver.Job{Config: c.config, Patterns: patterns}
		job.Tests, job.Read = true, read
		return c.runGate(ctx, job, opts.settings)
	}}
	switch {
	case opts.diff:
		return session.Preview(c.stdout)
	case opts.fix:
		return session.Apply()
	}
	return session.Check(nil)
}

func (c *cli) printFindings(verdict *gate.Verdict, opts *checkOptions) error {
	root := cmp.Or(opts.root, c.config.Dir)
	switch {
	case opts.diff: // the diff stands for those that it mends
		left := slices.DeleteFunc(slices.Clone(verdict.Findings), func(f driver.Finding) bool { return f.Fix != nil })
		return report.Text(c.stderr, left, c.config.Dir)
	case opts.json:
		return report.JSON(c.stdout, verdict.Findings, root)
	case opts.sarif:
		return report.SARIF(c.stdout, verdict.Findings, root, verdict.Checks, buildVersion())
	case report.IsTerminal(c.stdout):
		return report.Terminal(c.stdout, verdict.Findings, root, os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb")
	}
	return report.Text(c.stdout, verdict.Findings, root)
}

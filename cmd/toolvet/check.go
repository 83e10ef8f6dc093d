package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"os"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/checklist"
	"github.com/toolvet/toolvet/internal/driver"
	"github.com/toolvet/toolvet/internal/driver/budget"
	"github.com/toolvet/toolvet/internal/driver/load"
	"github.com/toolvet/toolvet/internal/driver/report"
	"github.com/toolvet/toolvet/internal/output/provider"
)

// checkFlags defines -target and a flag for each check. As under go vet, naming
// any check as true switches off those that are not named.
func checkFlags(flags *flag.FlagSet) func() ([]*analysis.Analyzer, error) {
	targets := flags.String("target", "", "comma-separated `providers` and clients to check for: "+strings.Join(provider.TargetNames(), ", "))
	server := flags.String("server", "", "the `name` that clients put before a tool's, if not the server's own")
	complete := flags.Bool("complete", false, "report each thing that could not be read, and fail if no tool is found")
	notes := flags.Bool("notes", false, "also report notes, which are advice")
	for _, name := range checklist.Names() {
		flags.Bool(name, true, "run the "+name+" check")
	}
	return func() ([]*analysis.Analyzer, error) {
		var on, off []string
		flags.Visit(func(f *flag.Flag) {
			if f.Value.String() == "true" && slices.Contains(checklist.Names(), f.Name) {
				on = append(on, f.Name)
			} else if slices.Contains(checklist.Names(), f.Name) {
				off = append(off, f.Name)
			}
		})
		if on != nil {
			off = slices.DeleteFunc(slices.Clone(checklist.Names()), func(name string) bool { return slices.Contains(on, name) })
		}
		return driver.Checks(checklist.Options{Targets: commaList(*targets), Server: *server, Complete: *complete, Notes: *notes}, off)
	}
}

func (c *cli) check(flags *flag.FlagSet) func(context.Context, []string) error {
	c.loadFlags(flags)
	chosen := checkFlags(flags)
	apply := flags.Bool("fix", false, "apply the suggested fixes, and report what is left")
	preview := flags.Bool("diff", false, "print the suggested fixes as a diff, and change nothing")
	asJSON := flags.Bool("json", false, "write the findings as JSON")
	asSARIF := flags.Bool("sarif", false, "write the findings as SARIF 2.1.0")
	root := flags.String("root", "", "the `dir` that the paths of findings are relative to, if not that of -C")
	limit := flags.Int("budget", 0, "report a server whose tool list is over this many `tokens`")
	gate := newGate(c, flags)
	return func(ctx context.Context, patterns []string) error {
		if err := c.applySettings(flags); err != nil {
			return err
		}
		if *asJSON && *asSARIF || *preview && (*asJSON || *asSARIF) {
			return errors.New("-diff, -json and -sarif all write to standard output; give one")
		}
		if *limit < 0 {
			return errors.New("-budget is a number of tokens, and cannot be negative")
		}
		if err := gate.prepare(); err != nil {
			return err
		}
		checks, err := chosen()
		if err != nil {
			return err
		}
		c.config.Tests = true
		var result *driver.Result
		fixer := &fixer{cli: c, checks: checks, patterns: patterns}
		switch {
		case *preview:
			result, err = fixer.analyze(ctx)
		case *apply:
			result, err = fixer.apply(ctx)
		default:
			result, err = c.analyze(ctx, checks, patterns)
		}
		// After a fault of toolvet's own, the other findings are still shown. A baseline would lack some, and is not written.
		ownFault := err
		if err != nil && (result == nil || gate.write != "") {
			return err
		}
		result.Findings = append(result.Findings, budget.Findings(result, *limit)...)
		result.Findings, err = gate.sift(result, checks)
		if err != nil {
			return err
		}
		switch {
		case *preview:
			err = fixer.preview(result.Findings)
		case *asJSON:
			err = report.JSON(c.stdout, result.Findings, cmp.Or(*root, c.config.Dir))
		case *asSARIF:
			err = report.SARIF(c.stdout, result.Findings, cmp.Or(*root, c.config.Dir), checks, buildVersion())
		case isTerminal(c.stdout):
			err = report.Terminal(c.stdout, result.Findings, cmp.Or(*root, c.config.Dir), os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb")
		default:
			err = report.Text(c.stdout, result.Findings, cmp.Or(*root, c.config.Dir))
		}
		err = cmp.Or(err, ownFault)
		if err != nil {
			return err
		}
		incomplete := c.sayWhatWasNotRead(result, load.SkippedModules(c.config.Dir, patterns, result.NamedDirs()))
		if isTerminal(c.stdout) && countSet(*preview, *asJSON, *asSARIF) == 0 {
			c.note("%s", summary(result, gate.recorded))
		}
		if gate.fails(result.Findings) || incomplete && gate.demandsAll(result) {
			return errFindings
		}
		return nil
	}
}

func commaList(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' })
}

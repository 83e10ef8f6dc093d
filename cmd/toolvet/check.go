package main

import (
	"context"
	"errors"
	"flag"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/atomicfile"
	"github.com/toolvet/toolvet/internal/driver"
	"github.com/toolvet/toolvet/internal/driver/checklist"
	"github.com/toolvet/toolvet/internal/driver/fix"
	"github.com/toolvet/toolvet/internal/driver/load"
	"github.com/toolvet/toolvet/internal/driver/report"
	"github.com/toolvet/toolvet/internal/output/provider"
)

// checkFlags defines -target and a flag for each check. As under go vet, naming
// any check as true switches off those that are not named.
func checkFlags(flags *flag.FlagSet) func() ([]*analysis.Analyzer, error) {
	targets := flags.String("target", "", "comma-separated `providers` to check for: "+strings.Join(provider.TargetNames, ", "))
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
		return driver.Checks(checklist.Options{Targets: strings.FieldsFunc(*targets, func(r rune) bool { return r == ',' }), Complete: *complete, Notes: *notes}, off)
	}
}

func (c *cli) check(flags *flag.FlagSet) func(context.Context, []string) error {
	c.loadFlags(flags)
	chosen := checkFlags(flags)
	apply := flags.Bool("fix", false, "apply the suggested fixes, and report what is left")
	preview := flags.Bool("diff", false, "print the suggested fixes as a diff, and change nothing")
	asJSON := flags.Bool("json", false, "write the findings as JSON")
	asSARIF := flags.Bool("sarif", false, "write the findings as SARIF 2.1.0")
	return func(ctx context.Context, patterns []string) error {
		if *asJSON && *asSARIF || *preview && (*asJSON || *asSARIF) {
			return errors.New("-diff, -json and -sarif all write to standard output; give one")
		}
		checks, err := chosen()
		if err != nil {
			return err
		}
		c.config.Tests = true
		result, err := c.analyze(ctx, checks, patterns)
		if err == nil && *apply && !*preview {
			result, err = c.applyFixes(ctx, result, checks, patterns)
		}
		switch {
		case err != nil:
			return err
		case *preview:
			err = c.previewFixes(result.Findings)
		case *asJSON:
			err = report.JSON(c.stdout, result.Findings, c.config.Dir)
		case *asSARIF:
			err = report.SARIF(c.stdout, result.Findings, c.config.Dir, checks, buildVersion())
		default:
			err = report.Text(c.stdout, result.Findings, c.config.Dir)
		}
		if err != nil {
			return err
		}
		incomplete := c.sayWhatWasNotRead(result)
		if len(result.Findings) > 0 || incomplete && flags.Lookup("complete").Value.String() == "true" {
			return errFindings
		}
		return nil
	}
}

// applyFixes fixes and analyses in turn, since a mended directive can bring more to light.
// If it fails, as when the fixed source does not compile, it puts every file back.
func (c *cli) applyFixes(ctx context.Context, result *driver.Result, checks []*analysis.Analyzer, patterns []string) (*driver.Result, error) {
	const maxRounds = 5
	originals := make(map[string][]byte)
	undo := func(err error) error {
		for name, data := range originals {
			err = errors.Join(err, atomicfile.Write(name, data))
		}
		c.note("the fixes were undone; see them with -diff, and apply them by hand")
		return err
	}
	for range maxRounds {
		files, err := fix.Apply(result.Findings)
		if err != nil {
			return nil, undo(err)
		}
		if len(files) == 0 {
			break
		}
		for _, file := range files {
			if err := atomicfile.Write(file.Name, file.New); err != nil {
				return nil, undo(err)
			}
			if originals[file.Name] == nil {
				originals[file.Name] = file.Old
			}
		}
		if result, err = c.analyze(ctx, checks, patterns); err != nil {
			return nil, undo(err)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(originals)) {
		c.note("fixed %s", load.Relative(name, c.config.Dir))
	}
	return result, nil
}

// previewFixes writes the diff to standard output, and the findings that it does not mend to standard error.
func (c *cli) previewFixes(findings []driver.Finding) error {
	files, err := fix.Apply(findings)
	if err != nil {
		return err
	}
	for _, file := range files {
		name := filepath.ToSlash(load.Relative(file.Name, c.config.Dir))
		if _, err := c.stdout.Write(diff.Diff("a/"+name, file.Old, "b/"+name, file.New)); err != nil {
			return err
		}
	}
	return report.Text(c.stderr, slices.DeleteFunc(slices.Clone(findings), func(f driver.Finding) bool { return f.Fix != nil }), c.config.Dir)
}

package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"

	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/driver"
	"github.com/toolvet/toolvet/internal/driver/load"
	"github.com/toolvet/toolvet/internal/driver/report"
	"github.com/toolvet/toolvet/internal/output/gen"
	"github.com/toolvet/toolvet/internal/support/atomicfile"
)

func (c *cli) gen(flags *flag.FlagSet) func(context.Context, []string) error {
	c.loadFlags(flags)
	verify := flags.Bool("check", false, "fail if a generated file is out of date, and write nothing")
	return func(ctx context.Context, patterns []string) error {
		c.config.Forgive = gen.Forgive
		result, err := c.analyze(ctx, patterns)
		if err != nil {
			return err
		}
		if err := c.checkPrograms(result, "written"); err != nil {
			return err
		}
		// Every file is planned before any is written, so that an error changes nothing.
		var stale []*gen.File
		for _, pkg := range result.Packages {
			if pkg.Module == nil || !pkg.Module.Main {
				return fmt.Errorf("package %s is not in this module or workspace; name only your own packages", pkg.PkgPath)
			}
			file, err := gen.Plan(pkg)
			if err != nil {
				return err
			}
			for _, skipped := range file.Skipped {
				c.note("%s", skipped)
			}
			if !file.Current() {
				stale = append(stale, file)
			}
		}
		for _, file := range stale {
			switch {
			case *verify:
				c.note("%s is out of date; run toolvet gen", load.Relative(file.Name, c.config.Dir))
				err = errFindings
			case file.New == nil:
				err = errors.Join(err, os.Remove(file.Name))
			default:
				err = errors.Join(err, atomicfile.Write(file.Name, file.New))
			}
		}
		return err
	}
}

// checkPrograms fails if a marked entry would be wrong. Unlike in a document, two programs may share a name.
func (c *cli) checkPrograms(result *driver.Result, done string) error {
	var faults fragment.Errors
	found, seen := false, make(map[fragment.Error]bool)
	for _, pkg := range result.Packages {
		fragments := []*fragment.Fragment{pkg.Declared.Own}
		if pkg.Name == "main" {
			fragments = append(fragments, pkg.Declared.Inherited...)
		}
		doc, _, err := fragment.Merge(fragments)
		more, wrong := errors.AsType[fragment.Errors](err)
		if err != nil && !wrong {
			return err
		}
		found = found || !isEmpty(doc)
		for _, fault := range more {
			if !seen[fault] {
				faults, seen[fault] = append(faults, fault), true
			}
		}
	}
	c.printFaults(faults, result)
	if len(faults) > 0 {
		c.note("nothing was %s, because a marked entry would be wrong", done)
		return errFindings
	}
	if !found {
		c.note(report.NothingFound)
	}
	return nil
}

package main

import (
	"context"
	"errors"
	"flag"
	"slices"

	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/driver"
	"github.com/toolvet/toolvet/internal/driver/listing"
	"github.com/toolvet/toolvet/internal/driver/report"
)

func (c *cli) list(flags *flag.FlagSet) func(context.Context, []string) error {
	c.loadFlags(flags)
	why := flags.Bool("why", false, "say where and why each thing that is unresolved or unconfirmed was lost")
	count := flags.Bool("tokens", false, "list the tools by what they cost in tokens")
	effects := flags.Bool("effects", false, "list what each tool is seen to do, and which arguments control that")
	return func(ctx context.Context, patterns []string) error {
		if countSet(*why, *count, *effects) > 1 {
			return errors.New("-why, -tokens and -effects each replace the table; give one")
		}
		result, err := c.runJob(ctx, driver.Job{Config: c.config, Patterns: patterns, WithEffects: *effects})
		if err != nil {
			return err
		}
		doc, places, err := fragment.Merge(result.Fragments)
		faults, wrong := errors.AsType[fragment.Errors](err)
		switch {
		case err != nil && !wrong:
			return err
		case isEmpty(doc):
			c.note(report.NothingFound)
		case *why:
			c.listing(result).Gaps()
		case *count:
			c.listing(result).Tokens()
		case *effects:
			c.listing(result).Effects()
		default:
			c.listing(result).Table(doc, places)
		}
		c.printFaults(faults, result)
		if wrong {
			return errFindings
		}
		return nil
	}
}

func countSet(flags ...bool) int {
	return len(slices.DeleteFunc(flags, func(isSet bool) bool { return !isSet }))
}

func (c *cli) listing(result *driver.Result) listing.Printer {
	return listing.Printer{Out: c.stdout, Result: result, Dir: c.config.Dir}
}

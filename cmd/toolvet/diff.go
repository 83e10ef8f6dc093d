package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"

	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/output/diff"
	"github.com/toolvet/toolvet/manifest"
)

func (c *cli) diff(flags *flag.FlagSet) func(context.Context, []string) error {
	c.dirFlag(flags)
	asJSON := flags.Bool("json", false, "write the changes as JSON")
	return func(_ context.Context, args []string) error {
		if len(args) != 2 {
			return errors.New("diff needs two documents, the old and then the new; either may be - for standard input")
		}
		before, err := c.readDocument(args[0])
		if err != nil {
			return err
		}
		after, err := c.readDocument(args[1])
		if err != nil {
			return err
		}
		changes := diff.Compare(before, after)
		if *asJSON {
			err = c.printJSON(changes)
		} else {
			for _, change := range changes {
				_, err = fmt.Fprintln(c.stdout, finding.Printable(change.String()))
			}
		}
		// What cannot be classified may break a caller, so it must not pass unseen.
		if err == nil && slices.ContainsFunc(changes, func(change diff.Change) bool { return change.Impact != diff.Compatible }) {
			return errFindings
		}
		return err
	}
}

func (c *cli) readDocument(name string) (*manifest.Document, error) {
	if name != "-" {
		return manifest.ReadFile(c.path(name))
	}
	doc, err := manifest.Read(c.stdin)
	if err != nil {
		return nil, fmt.Errorf("standard input: %w", err)
	}
	return doc, nil
}

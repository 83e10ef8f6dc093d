package main

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"

	"github.com/toolvet/toolvet/internal/driver/baseline"
	"github.com/toolvet/toolvet/internal/output/diff"
	"github.com/toolvet/toolvet/internal/output/subset"
	"github.com/toolvet/toolvet/internal/output/tokens"
	"github.com/toolvet/toolvet/internal/support/display"
	"github.com/toolvet/toolvet/manifest"
)

func (c *cli) diff(flags *flag.FlagSet) func(context.Context, []string) error {
	c.dirFlag(flags)
	asJSON := flags.Bool("json", false, "write the changes as JSON")
	asMarkdown := flags.Bool("markdown", false, "write a report for a pull request")
	allow := flags.String("allow", "", "accept the changes that `file` lists, one to a line as diff prints them; * stands for any text")
	var only []string
	flags.Func("only", "compare only the entries with these comma-separated `names`", appendNames(&only))
	return func(ctx context.Context, args []string) error {
		switch {
		case len(args) != 2:
			return errors.New("diff needs two documents, the old and then the new; either may be - for standard input")
		case *asJSON && *asMarkdown:
			return errors.New("-json and -markdown both write to standard output; give one")
		}
		var before, after *manifest.Document
		changes, err := untilInterrupt(ctx, func() (_ []diff.Change, err error) {
			before, err = c.readDocument(args[0])
			if err != nil {
				return nil, err
			}
			after, err = c.readDocument(args[1])
			if err != nil {
				return nil, err
			}
			if err := subset.KeepInBoth(only, before, after); err != nil {
				return nil, err
			}
			return diff.Compare(before, after), nil
		})
		if err == nil && *allow != "" {
			err = c.allowChanges(changes, *allow, only != nil)
		}
		switch {
		case err != nil:
		case *asJSON:
			err = c.printJSON(changes)
		case *asMarkdown:
			_, err = io.WriteString(c.stdout, diff.Markdown(changes, tokens.OfTools(before), tokens.OfTools(after)))
		default:
			err = c.printChanges(changes)
		}
		if err == nil && slices.ContainsFunc(changes, diff.Change.Fails) {
			return errFindings
		}
		return err
	}
}

func (c *cli) printChanges(changes []diff.Change) error {
	out := bufio.NewWriter(c.stdout)
	for _, change := range changes {
		if change.Allowed {
			fmt.Fprint(out, "allowed: ")
		}
		fmt.Fprintln(out, display.Printable(change.String()))
	}
	return out.Flush()
}

// allowChanges marks the changes that a file lists, and says which of its lines list none, unless only some entries were compared.
func (c *cli) allowChanges(changes []diff.Change, name string, isPartial bool) error {
	lines, err := baseline.ReadLines(c.path(name))
	if err != nil {
		return err
	}
	allowances := diff.NewAllowances(changes)
	for _, line := range lines {
		if isUsed := allowances.Allow(line.Text); !isUsed && !isPartial {
			c.note("%s:%d: there is no such change; remove the line", name, line.Number)
		}
	}
	return nil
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

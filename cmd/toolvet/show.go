package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/driver"
	"github.com/toolvet/toolvet/internal/output/provider"
	"github.com/toolvet/toolvet/internal/output/subset"
	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/manifest"
)

func (c *cli) show(flags *flag.FlagSet) func(context.Context, []string) error {
	c.loadFlags(flags)
	as := flags.String("as", "", "print the tool as this `client` or provider hands it to its model: "+strings.Join(provider.TargetNames(), ", "))
	server := flags.String("server", "", "for -as: the `name` that clients put before a tool's, if not the server's own")
	return func(ctx context.Context, args []string) error {
		if len(args) == 0 || strings.HasPrefix(args[0], "./") {
			return errors.New("show needs the name or the URI of an entry; toolvet list has them")
		}
		targets, err := provider.Targets(commaList(*as))
		if err != nil || len(targets) > 1 {
			return cmp.Or(err, errors.New("-as takes one client"))
		}
		result, err := c.analyze(ctx, args[1:])
		if err != nil {
			return err
		}
		doc, err := c.merge(result, false)
		if err != nil {
			return err
		}
		e, isCallable := doc.Lookup(args[0])
		switch {
		case isCallable && targets != nil:
			return c.showAs(targets[0], e, cmp.Or(*server, serverOf(e.Name, result)))
		case isCallable:
			return c.printJSON(e)
		}
		e, err = subset.Find(doc, args[0])
		switch {
		case err != nil:
			return err
		case targets != nil:
			return fmt.Errorf("-as shows a tool, and %q is none", args[0])
		}
		return c.printBrief(e)
	}
}

// printBrief prints a prompt, a resource, a template or a server as the document has it.
func (c *cli) printBrief(e *manifest.Entry) error {
	data, err := (&manifest.Document{Prompts: map[string]*manifest.Entry{"": e}}).Marshal(0)
	if err != nil {
		return err
	}
	return c.printJSON(jsontree.FromRaw(data).Get("prompts").Get("").Raw())
}

func (c *cli) printJSON(value any) error {
	data, err := jsontree.Encode(value, 2)
	if err == nil {
		_, err = c.stdout.Write(data)
	}
	return err
}

// showAs prints a tool as a target passes it on, and says on standard error what that changed.
func (c *cli) showAs(target *provider.Rules, e *manifest.Entry, server string) error {
	if e.InputSchema == nil && slices.Contains(e.Unresolved, "input_schema") {
		return fmt.Errorf("the input of %q is not known from source; toolvet list -why says why", e.Name)
	}
	if server == "" && target.Prefixes() {
		server = "SERVER"
		c.note("the server's name is not known from source; give it with -server")
	}
	tool := target.View(e, server)
	for _, v := range tool.Violations {
		c.note("tool %q %s", e.Name, v)
	}
	return c.printJSON(tool.ForModel())
}

// serverOf returns the name of the first server that lists a tool, or "".
func serverOf(tool string, result *driver.Result) string {
	for _, r := range fragment.Records(result.Fragments) {
		if r.Name == tool && r.Server != "" {
			return r.Server
		}
	}
	return ""
}

package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/driver"
	"github.com/toolvet/toolvet/internal/driver/checklist"
	"github.com/toolvet/toolvet/internal/support/spell"
)

func (c *cli) help(*flag.FlagSet) func(context.Context, []string) error {
	return func(_ context.Context, args []string) error {
		if len(args) > 1 {
			return errors.New("help takes one command, check or rule")
		}
		if len(args) == 1 {
			return c.helpOn(args[0])
		}
		fmt.Fprint(c.stdout, "toolvet checks the tools that Go programs give to language models, and exports their schemas.\n\nCommands:\n\n")
		for _, cmd := range commands() {
			fmt.Fprintf(c.stdout, "  %-12s %s\n", cmd.name, cmd.summary)
		}
		fmt.Fprint(c.stdout, "\nChecks:\n\n")
		for _, check := range driver.All() {
			summary, _, _ := strings.Cut(check.Doc, "\n")
			fmt.Fprintf(c.stdout, "  %-12s %s\n", check.Name, summary)
		}
		_, err := fmt.Fprint(c.stdout, `
Packages default to ./... . Run toolvet help with a command, a check or a rule to learn more.
Exit status: 0 clean; 1 findings, drift or a breaking change; 2 bad usage, or packages that do not load.
`)
		return err
	}
}

func (c *cli) helpOn(topic string) error {
	for _, check := range driver.All() {
		if check.Name == topic {
			_, err := fmt.Fprintf(c.stdout, "%s: %s\n", check.Name, check.Doc)
			return err
		}
	}
	if r := rule.Named(topic); r != nil {
		_, err := fmt.Fprintf(c.stdout, "%s (%s): %s\n\ntoolvet help %s has the rest of its check, and an example.\n", r.Name, r.Level, r.Help, r.Check())
		return err
	}
	i := slices.Index(commandNames(), topic)
	if i < 0 {
		return fmt.Errorf("there is no command, check or rule named %q%s", topic, spell.Hint(topic, slices.Concat(commandNames(), checklist.Names(), rule.Names()), "; see toolvet help"))
	}
	cmd := commands()[i]
	fmt.Fprintf(c.stdout, "usage: %s\n\n%s%s.\n\n", strings.TrimSpace("toolvet "+cmd.name+" "+cmd.usage), strings.ToUpper(cmd.summary[:1]), cmd.summary[1:])
	flags := flag.NewFlagSet(cmd.name, flag.ContinueOnError)
	flags.SetOutput(c.stdout)
	cmd.setup(new(cli), flags)
	flags.PrintDefaults()
	return nil
}

func (c *cli) version(*flag.FlagSet) func(context.Context, []string) error {
	return func(_ context.Context, args []string) error {
		if len(args) > 0 {
			return errors.New("version takes no arguments")
		}
		_, err := fmt.Fprintf(c.stdout, "toolvet %s %s %s/%s\n", buildVersion(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
		return err
	}
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

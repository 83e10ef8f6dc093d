package main

import (
	"context"
	"errors"
	"flag"

	"github.com/toolvet/toolvet/internal/driver/lsp"
)

func (c *cli) lsp(flags *flag.FlagSet) func(context.Context, []string) error {
	flags.StringVar(&c.config.Tags, "tags", "", "comma-separated build `tags`")
	flags.Bool("stdio", true, "has no effect; some editors add it")
	return func(ctx context.Context, args []string) error {
		if len(args) > 0 {
			return errors.New("lsp takes no arguments; the editor names the files")
		}
		err := lsp.Serve(ctx, c.stdin, c.stdout, lsp.Options{Tags: c.config.Tags, Version: buildVersion()})
		if errors.Is(err, lsp.ErrAbandoned) {
			return errFindings
		}
		return err
	}
}

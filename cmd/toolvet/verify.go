package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/live"
	"github.com/toolvet/toolvet/internal/support/display"
	"github.com/toolvet/toolvet/manifest"
)

// serverFlags defines the flags for reaching a server, except -url.
func (c *cli) serverFlags(flags *flag.FlagSet) {
	c.server.Header = make(http.Header)
	flags.DurationVar(&c.server.Timeout, "timeout", time.Minute, "how long the server has to start and to answer")
	flags.Func("header", "send `NAME: VALUE` with each request to -url; it may be repeated", func(line string) error {
		name, value, ok := strings.Cut(line, ":")
		if !ok || strings.TrimSpace(name) == "" {
			return errors.New("write NAME: VALUE")
		}
		c.server.Header.Add(strings.TrimSpace(name), strings.TrimSpace(value))
		return nil
	})
}

// liveServer returns the server that the flags name.
func (c *cli) liveServer() *live.Server {
	c.server.Dir, c.server.Version = c.config.Dir, buildVersion()
	return &c.server
}

func (c *cli) verify(flags *flag.FlagSet) func(context.Context, []string) error {
	c.loadFlags(flags)
	c.serverFlags(flags)
	flags.StringVar(&c.server.URL, "url", "", "the `URL` of a server that speaks streamable HTTP")
	return func(ctx context.Context, patterns []string) error {
		listed, err := c.liveServer().List(ctx)
		if err != nil {
			return err
		}
		result, err := c.analyze(ctx, patterns)
		exported, err := c.document(result, err)
		if err != nil {
			return err
		}
		report := live.Compare(exported, fragment.AlwaysServed(result.Fragments), listed)
		for _, difference := range report.Differences {
			fmt.Fprintln(c.stdout, display.Printable(difference))
		}
		for _, remark := range report.Remarks {
			c.note("%s", remark)
		}
		for _, section := range kinds.Sections {
			if count := len(*section.In(listed.Document)); section.Kind == kinds.Tool || section.Kind.IsListed() && count > 0 {
				c.note("%d of the server's %d %ss are as the source says", report.Agreeing[section.Kind], count, section.Kind)
			}
		}
		if report.Differences != nil {
			return errFindings
		}
		return nil
	}
}

// readServer returns the document for a server's list, and says what is wrong with that.
func (c *cli) readServer(ctx context.Context) (*manifest.Document, error) {
	listed, err := c.liveServer().List(ctx)
	if err != nil {
		return nil, err
	}
	for _, fault := range listed.Faults {
		c.note("%s", fault)
	}
	return listed.Document, nil
}

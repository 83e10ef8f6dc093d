package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/atomicfile"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/display"
	"github.com/toolvet/toolvet/internal/driver"
	"github.com/toolvet/toolvet/internal/driver/report"
	"github.com/toolvet/toolvet/internal/output/format"
	"github.com/toolvet/toolvet/internal/output/typed"
	"github.com/toolvet/toolvet/manifest"
)

func (c *cli) export(flags *flag.FlagSet) func(context.Context, []string) error {
	c.loadFlags(flags)
	chosen := checkFlags(flags)
	var opts format.Options
	output := flags.String("o", "", "write to `file` instead of standard output")
	into := flags.String("into", "", "for markdown: put only the table of tools into `file`, between its markers")
	verify := flags.Bool("check", false, "fail if the file named by -o or -into is out of date, and write nothing")
	fromVet := flags.Bool("from-vet", false, "read the output of go vet -json -export.emit, from standard input or the one file named")
	fromMCP := flags.Bool("from-mcp", false, "read what a running MCP server lists, at -url or started by the command after --")
	c.serverFlags(flags)
	flags.StringVar(&opts.Format, "format", "json", "the `format`: "+strings.Join(format.Names(), ", "))
	flags.BoolVar(&opts.Strict, "strict", false, "write schemas for the provider's strict mode")
	flags.BoolVar(&opts.WherePossible, "strict-where-possible", false, "like -strict, but write a tool that cannot be strict as it would be without")
	flags.BoolVar(&opts.OutputSchemas, "output-schemas", false, "for openai-responses and gemini: add each tool's output schema")
	flags.BoolVar(&opts.InputExamples, "input-examples", false, "for anthropic: add each tool's examples")
	flags.BoolVar(&opts.DeferLoading, "defer-loading", false, "for anthropic and openai-responses: pass on which tools are loaded only when searched for")
	var code typed.Options
	flags.StringVar(&code.Package, "package", "", "for go: the package's `name`; tools by default")
	subset := subsetFlags(flags)
	flags.IntVar(&opts.Indent, "indent", 2, "`spaces` a level, or 0 for one line")
	flags.StringVar(&opts.Card.URL, "url", "", "for a2a: the agent's `URL`; for -from-mcp: the server's")
	flags.StringVar(&opts.Card.Version, "version", "", "for a2a: the agent's `version`")
	flags.StringVar(&opts.Card.Name, "card-name", "", "for a2a: the card's `name`, if not that of the one agent")
	flags.StringVar(&opts.Card.Description, "card-description", "", "for a2a: the card's `text`, if not that of the one agent")
	return func(ctx context.Context, args []string) error {
		opts.Strict, opts.IndexOnly = opts.Strict || opts.WherePossible, *into != ""
		checks, err := chosen()
		err = errors.Join(err, opts.Check())
		if err != nil {
			return err
		}
		if *into != "" && *output != "" {
			return errors.New("-o replaces a file and -into a part of one; give one")
		}
		if *verify && *output+*into == "" {
			return errors.New("-check compares with a file; name it with -o")
		}
		if code.Package != "" && opts.Format != "go" {
			return errors.New("-package goes with the format go")
		}
		if err := c.checkOutput(*output, opts.Format == "go", *verify); err != nil {
			return err
		}
		var doc *manifest.Document
		c.server.URL = opts.Card.URL
		switch {
		case *fromMCP && (*fromVet || len(args) > 0):
			err = errors.New("-from-mcp reads a server, and no source; put its command after --")
		case *fromMCP:
			doc, err = c.readServer(ctx)
		case *fromVet: // without -from-mcp, -- only ends the flags
			doc, err = c.document(untilInterrupt(ctx, func() (*driver.Result, error) { return c.readVet(append(args, c.server.Command...)) }))
		default:
			var result *driver.Result
			result, err = c.analyze(ctx, checks, append(args, c.server.Command...))
			if err == nil {
				code.GoName = goNames(result)
				doc, err = c.merge(result)
			}
		}
		if err == nil {
			err = subset.apply(doc)
		}
		if err != nil {
			return err
		}
		opts.WriteCode = code.Write
		out, err := format.Write(doc, opts)
		if err != nil {
			return err
		}
		for _, message := range slices.Concat(out.Warnings, out.Refusals) {
			c.note("%s", message)
		}
		switch {
		case out.Refusals != nil:
			c.note("nothing was written")
			return errFindings
		case *into != "":
			return c.writeInto(*into, out.Data, *verify)
		case *verify:
			return c.compareFile(*output, out.Data)
		case *output != "" && *output != "-":
			if opts.Format == "go" { // its package is new too
				_ = os.MkdirAll(filepath.Dir(c.path(*output)), 0o777) // the write says so if this fails
			}
			return atomicfile.Write(c.path(*output), out.Data)
		}
		_, err = c.stdout.Write(out.Data)
		return err
	}
}

// checkOutput fails if to write a file could destroy source. Go code goes only into a new file, since its team then owns it.
func (c *cli) checkOutput(name string, isGo, onlyCompare bool) error {
	_, err := os.Lstat(c.path(name))
	switch {
	case !isSource(c.path(name)):
	case !isGo || filepath.Ext(name) != ".go":
		return fmt.Errorf("-o names %s, which is part of a Go program; name another file, such as tools.json", name)
	case err == nil && !onlyCompare:
		return fmt.Errorf("%s exists, and may have been edited; remove it first, or name another file", name)
	}
	return nil
}

// writeInto puts a table between the markers of a page, or only compares it with what is there.
func (c *cli) writeInto(name string, table []byte, onlyCompare bool) error {
	old, err := os.ReadFile(c.path(name))
	if err != nil {
		return err
	}
	page, err := format.Splice(old, table)
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", name, err)
	case bytes.Equal(page, old):
		return nil
	case onlyCompare:
		c.note("the table in %s is out of date; run toolvet export without -check", name)
		return errFindings
	}
	return atomicfile.Write(c.path(name), page)
}

func (c *cli) readVet(args []string) (*driver.Result, error) {
	name, input := "standard input", c.stdin
	if len(args) > 1 {
		return nil, errors.New("-from-vet reads one file, or standard input; name the packages to go vet")
	}
	if len(args) == 1 && args[0] != "-" {
		data, err := os.ReadFile(c.path(args[0]))
		if err != nil {
			return nil, fmt.Errorf("%w; -from-vet reads a file, or standard input", err)
		}
		name, input = args[0], bytes.NewReader(data)
	}
	fragments, err := fragment.ReadVet(input)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return &driver.Result{Fragments: fragments}, nil
}

// document is [cli.merge] for a run that may have failed.
func (c *cli) document(result *driver.Result, err error) (*manifest.Document, error) {
	if err != nil {
		return nil, err
	}
	return c.merge(result)
}

// merge prints a run's findings to standard error, and returns its document unless a marked entry would be wrong.
func (c *cli) merge(result *driver.Result) (*manifest.Document, error) {
	if err := report.Text(c.stderr, result.Findings, c.config.Dir); err != nil {
		return nil, err
	}
	doc, _, err := fragment.Merge(result.Fragments)
	if faults, ok := errors.AsType[fragment.Errors](err); ok {
		c.printFaults(faults, result)
		c.note("nothing was written, because a marked entry would be wrong")
		return nil, errFindings
	}
	if err == nil && isEmpty(doc) {
		c.note(nothingFound)
	}
	return doc, err
}

// printFaults prints those that were not among the findings: they are ignored, or in a package that was not named.
func (c *cli) printFaults(faults fragment.Errors, result *driver.Result) {
	printed := make(map[string]bool)
	for _, f := range result.Findings {
		printed[fmt.Sprint(f.Position.Filename, ":", f.Position.Line, f.Check())] = true
	}
	for _, fault := range faults {
		if !printed[fmt.Sprint(filepath.Join(result.Dirs[fault.Place.Package], fault.Place.File), ":", fault.Place.Line, fault.Check)] {
			fmt.Fprintf(c.stderr, "%s: %s (%s)\n", c.position(fault.Place, result), display.Printable(fault.Message), fault.Check)
		}
	}
}

func isEmpty(doc *manifest.Document) bool {
	return len(kinds.All(doc))+len(doc.Unresolved) == 0
}

// isSource reports whether a name, or the file that it links to, is one that the go command reads.
func isSource(name string) bool {
	target, _ := filepath.EvalSymlinks(name) // a file that does not exist has only its name to go by
	return slices.ContainsFunc([]string{name, target}, func(name string) bool {
		return strings.EqualFold(filepath.Ext(name), ".go") || slices.Contains([]string{"go.mod", "go.sum", "go.work"}, filepath.Base(name))
	})
}

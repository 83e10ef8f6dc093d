package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/driver"
	"github.com/toolvet/toolvet/internal/driver/report"
	"github.com/toolvet/toolvet/internal/output/format"
	"github.com/toolvet/toolvet/internal/output/subset"
	"github.com/toolvet/toolvet/internal/output/typed"
	"github.com/toolvet/toolvet/internal/support/atomicfile"
	"github.com/toolvet/toolvet/internal/support/display"
	"github.com/toolvet/toolvet/manifest"
)

// exportOptions are the flags of export.
type exportOptions struct {
	format.Options
	code                             typed.Options
	output, into                     string
	check, effects, fromVet, fromMCP bool
	settings                         *settingFlags
	subset                           *subset.Choice
}

func (c *cli) exportFlags(flags *flag.FlagSet) *exportOptions {
	c.loadFlags(flags)
	c.serverFlags(flags)
	opts := &exportOptions{settings: c.checkFlags(flags), subset: subsetFlags(flags)}
	flags.StringVar(&opts.output, "o", "", "write to `file` instead of standard output")
	flags.StringVar(&opts.into, "into", "", "for markdown: put only the table of tools into `file`, between its markers")
	flags.BoolVar(&opts.check, "check", false, "fail if the file named by -o or -into is out of date, and write nothing")
	flags.BoolVar(&opts.effects, "effects", false, "for json and markdown: add what each handler does, such as the requests that it sends")
	flags.BoolVar(&opts.fromVet, "from-vet", false, "read the output of go vet -json -export.emit, from standard input or the one file named")
	flags.BoolVar(&opts.fromMCP, "from-mcp", false, "read what a running MCP server lists, at -url or started by the command after --")
	flags.StringVar(&opts.Format, "format", "json", "the `format`: "+strings.Join(format.Names(), ", "))
	flags.BoolVar(&opts.Strict, "strict", false, "write schemas for the provider's strict mode")
	flags.BoolVar(&opts.WherePossible, "strict-where-possible", false, "like -strict, but write a tool that cannot be strict as it would be without")
	flags.BoolVar(&opts.OutputSchemas, "output-schemas", false, "for openai-responses and gemini: add each tool's output schema")
	flags.BoolVar(&opts.InputExamples, "input-examples", false, "for anthropic: add each tool's examples")
	flags.BoolVar(&opts.DeferLoading, "defer-loading", false, "for anthropic and openai-responses: pass on which tools are loaded only when searched for")
	flags.StringVar(&opts.code.Package, "package", "", "for go: the package's `name`; tools by default")
	flags.IntVar(&opts.Indent, "indent", 2, "`spaces` a level, or 0 for one line")
	flags.StringVar(&opts.Card.URL, "url", "", "for a2a: the agent's `URL`; for -from-mcp: the server's")
	flags.StringVar(&opts.Card.Version, "version", "", "for a2a: the agent's `version`")
	flags.StringVar(&opts.Card.Name, "card-name", "", "for a2a: the card's `name`, if not that of the one agent")
	flags.StringVar(&opts.Card.Description, "card-description", "", "for a2a: the card's `text`, if not that of the one agent")
	return opts
}

func (c *cli) export(flags *flag.FlagSet) func(context.Context, []string) error {
	opts := c.exportFlags(flags)
	return func(ctx context.Context, args []string) error {
		opts.Strict, opts.IndexOnly, c.server.URL = opts.Strict || opts.WherePossible, opts.into != "", opts.Card.URL
		if err := c.refuseBadExport(opts, args); err != nil {
			return err
		}
		doc, err := c.documentToExport(ctx, opts, args)
		if err == nil {
			err = opts.subset.Apply(doc)
		}
		if err != nil {
			return err
		}
		opts.WriteCode = opts.code.Write
		out, err := format.Write(doc, opts.Options)
		if err != nil {
			return err
		}
		for _, message := range slices.Concat(out.Warnings, out.Refusals) {
			c.note("%s", message)
		}
		if out.Refusals != nil {
			c.note("nothing was written")
			return errFindings
		}
		return c.writeExport(opts, out.Data)
	}
}

// refuseBadExport fails if the flags do not go together.
func (c *cli) refuseBadExport(opts *exportOptions, args []string) error {
	switch err := opts.Check(); {
	case err != nil:
		return err
	case opts.into != "" && opts.output != "":
		return errors.New("-o replaces a file and -into a part of one; give one")
	case opts.check && opts.output+opts.into == "":
		return errors.New("-check compares with a file; name it with -o")
	case opts.code.Package != "" && opts.Format != "go":
		return errors.New("-package goes with the format go")
	case opts.fromMCP && (opts.fromVet || len(args) > 0):
		return errors.New("-from-mcp reads a server, and no source; put its command after --")
	case opts.effects && opts.Format != "json" && opts.Format != "markdown":
		return errors.New("-effects goes with the formats json and markdown")
	case opts.effects && (opts.fromMCP || opts.fromVet):
		return errors.New("-effects reads the handlers' source; name the packages, without -from-mcp or -from-vet")
	}
	return c.checkOutput(opts.output, opts.Format == "go", opts.check)
}

func (c *cli) documentToExport(ctx context.Context, opts *exportOptions, args []string) (*manifest.Document, error) {
	if opts.fromMCP {
		return c.readServer(ctx)
	}
	args = append(args, c.server.Command...) // without -from-mcp, -- only ends the flags
	if opts.fromVet {
		return c.document(untilInterrupt(ctx, func() (*driver.Result, error) { return c.readVet(args) }))
	}
	result, err := c.analyzeForExport(ctx, opts, driver.Job{Config: c.config, Patterns: args, WithEffects: opts.effects})
	if err != nil {
		return nil, err
	}
	opts.code.GoName = typed.GoNames(result.Packages)
	return c.merge(result, opts.effects)
}

// analyzeForExport returns the entries with the findings that check would show. To compare with a file needs none.
func (c *cli) analyzeForExport(ctx context.Context, opts *exportOptions, job driver.Job) (*driver.Result, error) {
	if opts.check {
		return c.runJob(ctx, job)
	}
	verdict, err := c.runGate(ctx, job, opts.settings)
	if err != nil {
		return nil, err
	}
	return verdict.Result, nil
}

func (c *cli) writeExport(opts *exportOptions, data []byte) error {
	switch {
	case opts.into != "":
		return c.writeInto(opts.into, data, opts.check)
	case opts.check:
		return c.compareFile(opts.output, data)
	case opts.output != "" && opts.output != "-":
		if opts.Format == "go" { // its package is new too
			_ = os.MkdirAll(filepath.Dir(c.path(opts.output)), 0o777) // the write says so if this fails
		}
		return atomicfile.Write(c.path(opts.output), data)
	}
	_, err := c.stdout.Write(data)
	return err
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
	return c.merge(result, false)
}

// merge prints a run's findings to standard error, and returns its document unless a marked entry would be wrong.
func (c *cli) merge(result *driver.Result, withEffects bool) (*manifest.Document, error) {
	if err := report.Text(c.stderr, result.Findings, c.config.Dir); err != nil {
		return nil, err
	}
	merge := fragment.Merge
	if withEffects {
		merge = fragment.MergeWithEffects
	}
	doc, _, err := merge(result.Fragments)
	if faults, ok := errors.AsType[fragment.Errors](err); ok {
		c.printFaults(faults, result)
		c.note("nothing was written, because a marked entry would be wrong")
		return nil, errFindings
	}
	if err == nil && isEmpty(doc) {
		c.note(report.NothingFound)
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
			fmt.Fprintf(c.stderr, "%s: %s (%s)\n", c.listing(result).Position(fault.Place), display.Printable(fault.Message), fault.Check)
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

// compareFile does the work of export -check.
func (c *cli) compareFile(name string, want []byte) error {
	have, err := os.ReadFile(c.path(name))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		c.note("%s does not exist; run toolvet export without -check", name)
	case err != nil:
		return err
	case bytes.Equal(bytes.ReplaceAll(bytes.TrimPrefix(have, []byte("\ufeff")), []byte("\r\n"), []byte("\n")), want):
		return nil
	default:
		c.note("%s is out of date%s; run toolvet export without -check", name, format.WhyStale(have, want))
	}
	return errFindings
}

func subsetFlags(flags *flag.FlagSet) *subset.Choice {
	s := new(subset.Choice)
	flags.Func("only", "export only the entries with these comma-separated `names`", appendNames(&s.Only))
	flags.Func("exclude", "leave out the entries with these comma-separated `names`", appendNames(&s.Exclude))
	flags.StringVar(&s.Agent, "agent", "", "export only the agent of this `name`, and its tools")
	return s
}

package main

import (
	"fmt"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/display"
	"github.com/toolvet/toolvet/internal/driver"
	"github.com/toolvet/toolvet/internal/output/tokens"
)

// This file does the work of list -tokens and check -budget.

type cost struct {
	name   string
	place  fragment.Place
	tokens int
	// partial says that some of the tool's text is not known, so that it costs more.
	partial bool
}

// costs returns those of a server's tools and instructions, heaviest first, and their sum.
func costs(server *fragment.Server) (list []cost, total int) {
	for i, e := range server.Tools {
		partial := slices.Contains(e.Unresolved, "description") || slices.Contains(e.Unresolved, "input_schema")
		list = append(list, cost{e.Name, server.Places[i], tokens.Of(e), partial})
		total += list[i].tokens
	}
	if e := server.Instructions; e != nil {
		list = append(list, cost{"(instructions)", server.InstructionsPlace, tokens.OfText(e.Instructions), slices.Contains(e.Unresolved, "instructions")})
		total += list[len(list)-1].tokens
	}
	slices.SortStableFunc(list, func(a, b cost) int { return b.tokens - a.tokens })
	return list, total
}

func label(server *fragment.Server) string {
	if server.Name == "" {
		return "the tool list"
	}
	return fmt.Sprintf("the tool list of server %q", server.Name)
}

func (c *cli) printTokens(result *driver.Result) {
	for _, server := range fragment.Servers(result.Fragments) {
		list, total := costs(server)
		fmt.Fprintln(c.stdout, "TOKENS  NAME")
		for _, tool := range list {
			remark := ""
			if tool.partial {
				remark = " (and more that is not known from source)"
			}
			fmt.Fprintf(c.stdout, "%6d  %s%s\n", tool.tokens, display.Printable(tool.name), remark)
		}
		fmt.Fprintf(c.stdout, "%6d  in all, for %s\n\n", total, display.Printable(label(server)))
	}
	fmt.Fprintf(c.stdout, "Names, descriptions and input schemas are %s.\n", tokens.Caveat)
}

// overBudget returns a finding, at its heaviest tool, for each server that costs more than a budget. A budget of 0 is none.
func overBudget(result *driver.Result, budget int) (findings []driver.Finding) {
	if budget == 0 {
		return nil
	}
	for _, server := range fragment.Servers(result.Fragments) {
		list, total := costs(server)
		if total <= budget {
			continue
		}
		const shown = 3
		var heaviest []string
		for _, tool := range list[:min(len(list), shown)] {
			heaviest = append(heaviest, fmt.Sprintf("%q (%d tokens)", tool.name, tool.tokens))
		}
		at := list[0].place
		findings = append(findings, driver.Finding{
			Check: "portability", Level: finding.Warning,
			Position: token.Position{Filename: filepath.Join(result.Dirs[at.Package], at.File), Line: at.Line, Column: at.Col},
			Message: display.Printable(fmt.Sprintf("%s costs %d tokens, over the budget of %d (%s); the heaviest are %s",
				label(server), total, budget, tokens.Caveat, strings.Join(heaviest, ", "))),
		})
	}
	return findings
}

// Package budget adds up what each server costs in tokens, and holds that to a limit.
package budget

import (
	"fmt"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/driver"
	"github.com/toolvet/toolvet/internal/output/tokens"
	"github.com/toolvet/toolvet/internal/support/display"
)

// A Cost is what one tool, or a server's instructions, takes of a model's context.
type Cost struct {
	Name   string
	Place  fragment.Place
	Tokens int
	// Partial says that some of the tool's text is not known, so that it costs more.
	Partial bool
}

// Costs returns those of a server's tools and instructions, heaviest first, and their sum.
func Costs(server *fragment.Server) (list []Cost, total int) {
	for i, e := range server.Tools {
		partial := slices.Contains(e.Unresolved, "description") || slices.Contains(e.Unresolved, "input_schema")
		list = append(list, Cost{e.Name, server.Places[i], tokens.Of(e), partial})
		total += list[i].Tokens
	}
	if e := server.Instructions; e != nil {
		list = append(list, Cost{"(instructions)", server.InstructionsPlace, tokens.OfText(e.Instructions), slices.Contains(e.Unresolved, "instructions")})
		total += list[len(list)-1].Tokens
	}
	slices.SortStableFunc(list, func(a, b Cost) int { return b.Tokens - a.Tokens })
	return list, total
}

// Label names a server's list in a message.
func Label(server *fragment.Server) string {
	if server.Name == "" {
		return "the tool list"
	}
	return fmt.Sprintf("the tool list of server %q", server.Name)
}

// Findings returns a finding, at its heaviest tool, for each server that costs more than a budget. A budget of 0 is none.
func Findings(result *driver.Result, budget int) (findings []driver.Finding) {
	if budget == 0 {
		return nil
	}
	for _, server := range fragment.Servers(result.Fragments) {
		list, total := Costs(server)
		if total <= budget {
			continue
		}
		const shown = 3
		var heaviest []string
		for _, tool := range list[:min(len(list), shown)] {
			heaviest = append(heaviest, fmt.Sprintf("%q (%d tokens)", tool.Name, tool.Tokens))
		}
		at := list[0].Place
		findings = append(findings, driver.Finding{
			Identity: finding.Identity{Rule: rule.PortabilityBudget, Package: at.Package, Subject: Label(server)}, Level: rule.PortabilityBudget.Level,
			Position: token.Position{Filename: filepath.Join(result.Dirs[at.Package], at.File), Line: at.Line, Column: at.Col},
			Message: display.Printable(fmt.Sprintf("%s costs %d tokens, over the budget of %d (%s); the heaviest are %s",
				Label(server), total, budget, tokens.Caveat, strings.Join(heaviest, ", "))),
		})
	}
	return findings
}

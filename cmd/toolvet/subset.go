package main

import (
	"flag"
	"fmt"
	"maps"
	"slices"

	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/spell"
	"github.com/toolvet/toolvet/manifest"
)

// A subset chooses the entries to export.
type subset struct {
	only, exclude []string
	agent         string
}

func subsetFlags(flags *flag.FlagSet) *subset {
	s := new(subset)
	list := func(to *[]string) func(string) error {
		return func(names string) error {
			*to = append(*to, commaList(names)...)
			return nil
		}
	}
	flags.Func("only", "export only the entries with these comma-separated `names`", list(&s.only))
	flags.Func("exclude", "leave out the entries with these comma-separated `names`", list(&s.exclude))
	flags.StringVar(&s.agent, "agent", "", "export only the agent of this `name`, and its tools")
	return s
}

// apply removes from a document what is not chosen. A name that it lacks is an error, since a typing slip would otherwise go unseen.
func (s *subset) apply(doc *manifest.Document) error {
	var names []string
	for _, section := range kinds.Sections {
		names = slices.AppendSeq(names, maps.Keys(*section.In(doc)))
	}
	for _, name := range slices.Concat(s.only, s.exclude) {
		if !slices.Contains(names, name) {
			return fmt.Errorf("there is no agent, tool or graph named %q%s", name, spell.Hint(name, names, "; toolvet list has the names"))
		}
	}
	if s.agent != "" {
		if err := s.keepAgent(doc); err != nil {
			return err
		}
	}
	for _, section := range kinds.Sections {
		maps.DeleteFunc(*section.In(doc), func(name string, _ *manifest.Entry) bool {
			return s.only != nil && !slices.Contains(s.only, name) || slices.Contains(s.exclude, name)
		})
	}
	if s.only != nil || s.agent != "" {
		doc.Unresolved = nil // what has no name was not asked for
	}
	return nil
}

func (s *subset) keepAgent(doc *manifest.Document) error {
	agent := doc.Agents[s.agent]
	if agent == nil {
		return fmt.Errorf("there is no agent named %q%s", s.agent, spell.Hint(s.agent, slices.Collect(maps.Keys(doc.Agents)), "; toolvet list has the names"))
	}
	if slices.Contains(agent.Unresolved, "tools") {
		return fmt.Errorf("the tools of agent %q are not known from source; name them with -only", s.agent)
	}
	for _, name := range agent.Tools {
		if _, ok := doc.Lookup(name); !ok {
			return fmt.Errorf("agent %q uses the tool %q, which is in none of these packages; name its package too", s.agent, name)
		}
	}
	isUnused := func(name string, _ *manifest.Entry) bool { return !slices.Contains(agent.Tools, name) }
	maps.DeleteFunc(doc.Tools, isUnused)
	for _, name := range agent.Tools { // to this agent, another that it uses is a tool
		if doc.Tools[name] == nil && doc.Agents[name] != nil {
			doc.Tools[name] = doc.Agents[name]
		}
	}
	clear(doc.Agents)
	clear(doc.Graphs)
	doc.Agents[s.agent] = agent
	return nil
}

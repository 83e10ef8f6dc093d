package main

import (
	"flag"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/support/spell"
	"github.com/toolvet/toolvet/manifest"
)

// A subset chooses the entries to export.
type subset struct {
	only, exclude []string
	agent         string
}

func subsetFlags(flags *flag.FlagSet) *subset {
	s := new(subset)
	flags.Func("only", "export only the entries with these comma-separated `names`", appendNames(&s.only))
	flags.Func("exclude", "leave out the entries with these comma-separated `names`", appendNames(&s.exclude))
	flags.StringVar(&s.agent, "agent", "", "export only the agent of this `name`, and its tools")
	return s
}

// apply removes from a document what is not chosen. A name that it lacks is an error, since a typing slip would otherwise go unseen.
func (s *subset) apply(doc *manifest.Document) error {
	for _, name := range slices.Concat(s.only, s.exclude) {
		if !slices.ContainsFunc(kinds.All(doc), func(e *manifest.Entry) bool { return answersTo(e, name) }) {
			return noSuchEntry(doc, name)
		}
	}
	if s.agent != "" {
		if err := s.keepAgent(doc); err != nil {
			return err
		}
	}
	deleteEntries(doc, func(e *manifest.Entry) bool {
		isAmong := func(names []string) bool {
			return slices.ContainsFunc(names, func(name string) bool { return answersTo(e, name) })
		}
		return isAmong(s.exclude) || s.only != nil && !isAmong(s.only)
	})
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
	for _, section := range kinds.Sections {
		if section.Kind != kinds.Tool {
			clear(*section.In(doc))
		}
	}
	doc.Agents[s.agent] = agent
	return nil
}

// listedName matches one item of a list of names. A template may have commas of its own, between its braces.
var listedName = regexp.MustCompile(`(\{[^{}]*\}|[^, ])+`)

// appendNames returns the function of a flag that takes a list of names, and may be repeated.
func appendNames(to *[]string) func(string) error {
	return func(names string) error {
		*to = append(*to, listedName.FindAllString(names, -1)...)
		return nil
	}
}

func deleteEntries(doc *manifest.Document, goes func(*manifest.Entry) bool) {
	for _, section := range kinds.Sections {
		maps.DeleteFunc(*section.In(doc), func(_ string, e *manifest.Entry) bool { return goes(e) })
	}
}

// keepOnly removes from two documents the entries that are not named, if any are. Each name must be in one of them.
func keepOnly(names []string, before, after *manifest.Document) error {
	if names == nil {
		return nil
	}
	both := slices.Concat(kinds.All(before), kinds.All(after))
	isNamed := func(e *manifest.Entry, name string) bool {
		return answersTo(e, name) || slices.Contains(e.Aliases, name)
	}
	for _, name := range names {
		if !slices.ContainsFunc(both, func(e *manifest.Entry) bool { return isNamed(e, name) }) {
			return noSuchEntry(after, name)
		}
	}
	for _, e := range kinds.All(after) { // a renamed entry is compared with its old self
		if slices.Contains(names, e.Name) {
			names = slices.Concat(names, e.Aliases)
		}
	}
	for _, doc := range []*manifest.Document{before, after} {
		doc.Unresolved = nil
		deleteEntries(doc, func(e *manifest.Entry) bool {
			return !slices.ContainsFunc(names, func(name string) bool { return isNamed(e, name) })
		})
	}
	return nil
}

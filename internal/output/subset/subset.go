// Package subset chooses some of the entries of a document by name.
package subset

import (
	"fmt"
	"maps"
	"slices"

	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/support/spell"
	"github.com/toolvet/toolvet/manifest"
)

// A Choice says which entries to export. Its zero value chooses all.
type Choice struct {
	// Only and Exclude have the names of the entries to keep, and of those to leave out.
	Only, Exclude []string
	// Agent names the one agent to keep, with its tools.
	Agent string
}

// Apply removes from a document what is not chosen. A name that it lacks is an error, since a typing slip would otherwise go unseen.
func (s *Choice) Apply(doc *manifest.Document) error {
	for _, name := range slices.Concat(s.Only, s.Exclude) {
		if _, err := Find(doc, name); err != nil {
			return err
		}
	}
	if s.Agent != "" {
		if err := s.keepAgent(doc); err != nil {
			return err
		}
	}
	deleteEntries(doc, func(e *manifest.Entry) bool {
		isAmong := func(names []string) bool {
			return slices.ContainsFunc(names, func(name string) bool { return answersTo(e, name) })
		}
		return isAmong(s.Exclude) || s.Only != nil && !isAmong(s.Only)
	})
	if s.Only != nil || s.Agent != "" {
		doc.Unresolved = nil // what has no name was not asked for
	}
	return nil
}

func (s *Choice) keepAgent(doc *manifest.Document) error {
	agent := doc.Agents[s.Agent]
	if agent == nil {
		return fmt.Errorf("there is no agent named %q%s", s.Agent, spell.Hint(s.Agent, slices.Collect(maps.Keys(doc.Agents)), "; toolvet list has the names"))
	}
	if slices.Contains(agent.Unresolved, "tools") {
		return fmt.Errorf("the tools of agent %q are not known from source; name them with -only", s.Agent)
	}
	for _, name := range agent.Tools {
		if _, ok := doc.Lookup(name); !ok {
			return fmt.Errorf("agent %q uses the tool %q, which is in none of these packages; name its package too", s.Agent, name)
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
	doc.Agents[s.Agent] = agent
	return nil
}

func deleteEntries(doc *manifest.Document, isUnwanted func(*manifest.Entry) bool) {
	for _, section := range kinds.Sections {
		maps.DeleteFunc(*section.In(doc), func(_ string, e *manifest.Entry) bool { return isUnwanted(e) })
	}
}

// KeepInBoth removes from two documents the entries that are not named, if any are. Each name must be in one of them.
func KeepInBoth(names []string, before, after *manifest.Document) error {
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

// answersTo reports whether a word is an entry's name, or its URI or template.
func answersTo(e *manifest.Entry, word string) bool { return e.Name == word || kinds.Key(e) == word }

func noSuchEntry(doc *manifest.Document, word string) error {
	var names []string
	for _, e := range kinds.All(doc) {
		names = append(names, kinds.Key(e))
	}
	return fmt.Errorf("there is no entry named %q%s", word, spell.Hint(word, names, "; toolvet list has the names"))
}

// Find returns the first entry of any kind that has a name, a URI or a template.
func Find(doc *manifest.Document, word string) (*manifest.Entry, error) {
	for _, e := range kinds.All(doc) {
		if answersTo(e, word) {
			return e, nil
		}
	}
	return nil, noSuchEntry(doc, word)
}

package diff

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"

	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/internal/support/uri"
	"github.com/toolvet/toolvet/manifest"
)

// This file compares a template with one of another text that has taken its place.

// replacedTemplate judges a template whose text is gone. One that is new may take its URIs, as when a variable is renamed.
func (d *differ) replacedTemplate(old *manifest.Entry, before, after map[string]*manifest.Entry) {
	var namesake *manifest.Entry
	for _, text := range slices.Sorted(maps.Keys(after)) {
		if before[text] != nil {
			continue
		}
		covers, err := uri.Covers(text, old.URITemplate)
		switch current := after[text]; {
		case err != nil:
			d.add(Unclassified, "", "is gone, and could not be compared with %q, because of %v", text, err)
			return
		case covers:
			d.add(Compatible, "", "became %q, which matches all that it did", text)
			d.variants(d.withVariablesOf(current, old), current)
			return
		case current.Name == old.Name:
			namesake = current
		}
	}
	if namesake != nil {
		d.add(Breaking, "", "became %q, which does not match all that it did", namesake.URITemplate)
	} else {
		d.add(Breaking, "", "was removed")
	}
}

// withVariablesOf returns a copy of an old template whose variables have the names that they have in the current one.
//
// A URI spells the name of a parameter of its query. Any other variable goes by its place alone, so
// desk://tickets/{id} and desk://tickets/{n} are compared as if both had {n}.
func (d *differ) withVariablesOf(current, old *manifest.Entry) *manifest.Entry {
	oldNames, newNames := placedVariables(old), placedVariables(current)
	renamed := *old
	renamed.Variants = nil
	for _, variant := range old.Variants {
		renamed.Variants = append(renamed.Variants, d.withVariablesOf(current, variant))
	}
	if len(oldNames) == len(newNames) {
		rename(&renamed, func(name string) string {
			if i := slices.Index(oldNames, name); i >= 0 {
				return newNames[i]
			}
			return name
		})
		return &renamed
	}
	// The parts of a URI now go to other variables. That is harmless only if these take any text.
	properties := jsontree.FromRaw(current.InputSchema).Get("properties")
	for _, name := range newNames {
		isRestricted := func(m jsontree.Member) bool { return constrains(m.Key) && m.Value.Str() != "string" }
		if slices.ContainsFunc(properties.Get(name).Pairs(), isRestricted) {
			d.add(Unclassified, "input."+name, "takes a part of the URI that other variables took, and restricts it; judge it yourself")
		}
	}
	renamed.InputSchema = withProperties(old.InputSchema, oldNames, current.InputSchema, newNames)
	return &renamed
}

// placedVariables returns, in order, the variables of a template whose names are not in its URIs.
func placedVariables(e *manifest.Entry) (names []string) {
	for _, v := range uri.Variables(e.URITemplate) {
		if !v.InQuery() && v.Operator != ";" {
			names = append(names, v.Name)
		}
	}
	return names
}

// rename gives new names to the arguments of an entry, in its input schema and its effects.
func rename(e *manifest.Entry, newName func(string) string) {
	if schema := jsontree.FromRaw(e.InputSchema); schema != nil {
		properties := schema.Get("properties").Pairs()
		for i := range properties {
			properties[i].Key = newName(properties[i].Key)
		}
		for _, name := range schema.Get("required").Elems() {
			name.Text = newName(name.Text)
		}
		e.InputSchema = schema.Raw()
	}
	e.Effects = slices.Clone(e.Effects)
	for i, one := range e.Effects {
		e.Effects[i].Target = placeholder.ReplaceAllStringFunc(one.Target, func(text string) string { return "{" + newName(text[1:len(text)-1]) + "}" })
		e.Effects[i].Arguments = nil
		for _, name := range one.Arguments {
			e.Effects[i].Arguments = append(e.Effects[i].Arguments, newName(name))
		}
		slices.Sort(e.Effects[i].Arguments)
	}
}

// placeholder matches an argument in the target of an effect.
var placeholder = regexp.MustCompile(`\{[^{}]+\}`)

// withProperties returns an old schema in which some properties have given way to some of the current schema's.
func withProperties(oldRaw json.RawMessage, dropped []string, currentRaw json.RawMessage, added []string) json.RawMessage {
	old, current := jsontree.FromRaw(oldRaw), jsontree.FromRaw(currentRaw)
	if old == nil || current == nil {
		return oldRaw
	}
	properties, required := jsontree.Object(), jsontree.Array()
	take := func(from *jsontree.Value, isWanted func(name string) bool) {
		for _, m := range from.Get("properties").Pairs() {
			if !isWanted(m.Key) {
				continue
			}
			properties.Set(m.Key, m.Value)
			if from.Requires(m.Key) {
				required.Items = append(required.Items, jsontree.String(m.Key))
			}
		}
	}
	take(old, func(name string) bool { return !slices.Contains(dropped, name) })
	take(current, func(name string) bool { return slices.Contains(added, name) })
	return old.Set("properties", properties).Set("required", required).Raw()
}

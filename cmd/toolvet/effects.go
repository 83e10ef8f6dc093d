package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/display"
	"github.com/toolvet/toolvet/internal/driver"
	"github.com/toolvet/toolvet/internal/effect"
)

// This file does the work of list -effects.

func (c *cli) printEffects(result *driver.Result) {
	variants := make(map[string][]*fragment.Record)
	for _, r := range fragment.Records(result.Fragments) {
		if r.Kind == kinds.Tool && r.Reason == "" {
			variants[r.Name] = append(variants[r.Name], r)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(variants)) {
		fmt.Fprintln(c.stdout, display.Printable(name))
		for _, line := range effectsOf(variants[name], result.Modules) {
			fmt.Fprintf(c.stdout, "\t%s\n", display.Printable(line))
		}
	}
}

// effectsOf words all that the variants of one tool may do. The map gives the module of each package.
func effectsOf(variants []*fragment.Record, moduleOf map[string]string) (lines []string) {
	controls := make(map[effect.Kind][]string)
	var modules []string
	isSeen := false
	for _, r := range variants {
		if r.Footprint == nil {
			continue
		}
		isSeen = true
		for _, action := range r.Footprint.Actions {
			controls[action.Kind] = append(controls[action.Kind], action.ControlledBy...)
		}
		for _, path := range r.Footprint.Packages {
			modules = append(modules, cmp.Or(moduleOf[path], path))
		}
	}
	for _, kind := range effect.Kinds {
		switch arguments, acts := controls[kind]; {
		case arguments != nil:
			lines = append(lines, fmt.Sprintf("%s, wholly controlled by %s", kind, sortedList(arguments)))
		case acts:
			lines = append(lines, string(kind))
		}
	}
	if modules != nil {
		lines = append(lines, "calls modules that are not read: "+sortedList(modules))
	}
	switch {
	case !isSeen:
		return []string{"its handler is not in sight"}
	case unreadHandlers(variants) > 0:
		return append(lines, "may do more, since its handler was not fully read")
	case lines == nil:
		return []string{"no effect is seen"}
	}
	return lines
}

func sortedList(names []string) string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), ", ")
}

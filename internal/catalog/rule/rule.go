// Package rule has the one table of rules. Each finding belongs to a rule, and each rule to a check.
//
// The help, the page of checks, and the names that an ignore directive, a setting or a baseline may
// use all come from the table. A rule's name is a promise to users, so it is never changed.
package rule

import (
	"fmt"
	"slices"
	"strings"
)

// A Rule is one kind of fault.
type Rule struct {
	// Name is the check's name, a slash, and a name of its own, as in "handler/unread".
	Name string
	// Level is that of its findings. Where one may be lower, Help says when.
	Level Level
	// Help says what the rule reports. It is a phrase that can stand in a list.
	Help string
}

// Check returns the name of the check that reports the rule.
func (r *Rule) Check() string { return CheckOf(r.Name) }

// IsCalled reports whether a name is that of the rule or of its check.
func (r *Rule) IsCalled(name string) bool { return name == r.Name || name == r.Check() }

// CheckOf returns the check's name in the name of a rule, and a check's own name as it is.
func CheckOf(name string) string {
	check, _, _ := strings.Cut(name, "/")
	return check
}

var all []*Rule

func define(name string, level Level, help string) *Rule {
	r := &Rule{name, level, help}
	all = append(all, r)
	return r
}

// All returns every rule, in the order of the table.
func All() []*Rule { return slices.Clone(all) }

// Named returns the rule of the given name, or nil.
func Named(name string) *Rule {
	if i := slices.IndexFunc(all, func(r *Rule) bool { return r.Name == name }); i >= 0 {
		return all[i]
	}
	return nil
}

// Names returns the name of every rule.
func Names() (names []string) {
	for _, r := range all {
		names = append(names, r.Name)
	}
	return names
}

// List returns the rules of a check as a list in the form of a doc comment, with the most serious first.
func List(check string) string {
	var text strings.Builder
	for level := Error; level >= Note; level-- {
		for _, r := range all {
			if r.Check() == check && r.Level == level {
				fmt.Fprintf(&text, "  - %s (%s): %s\n", r.Name, r.Level, r.Help)
			}
		}
	}
	return text.String()
}

// Checks returns the name of every check, in the order of the table.
func Checks() (names []string) {
	for _, r := range all {
		names = append(names, r.Check())
	}
	return slices.Compact(names)
}

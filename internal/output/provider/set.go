package provider

import (
	"fmt"
	"slices"
)

// CheckSet returns what is wrong with offering all the tools at once. The text of each violation starts with a count.
func (r *Rules) CheckSet(tools []*Tool) (violations []Violation) {
	check := func(severity Severity, count, limit int, what, consequence string) {
		if limit > 0 && count > limit {
			text := fmt.Sprintf("%d %s, and %s %s", count, what, r.Name, fmt.Sprintf(consequence, limit))
			violations = append(violations, Violation{Severity: severity, Text: text})
		}
	}
	const refuses = "takes %d in a request; send a part of them at a time"
	check(Refused, len(tools), r.maxTools, "tools", refuses)
	if violations == nil {
		check(Advisory, len(tools), r.safeTools, "tools", "has refused more than %d in a request; send a part of them at a time")
	}
	if r.strict != nil {
		optional, unions := 0, 0
		for _, t := range tools {
			optional, unions = optional+t.optional, unions+t.unions
		}
		check(Refused, optional, r.strict.maxOptional, "optional parameters", refuses)
		check(Refused, unions, r.strict.maxUnions, "parameters of union or nullable type", refuses)
	}
	if r.client == nil {
		return violations
	}
	for _, rule := range r.client.rules {
		if rule.groups {
			check(Advisory, len(tools), rule.maxTools, "tools", "puts tools into groups, which the model must open first, past %d from all its servers; let users switch some off")
		} else {
			check(rule.severity(Refused), len(tools), rule.maxTools, "tools", "takes %d from all its servers together; let users switch some off")
		}
	}
	if !r.client.collides {
		return violations
	}
	first := make(map[string]*Tool)
	for _, t := range tools {
		if other := first[t.Name]; other != nil {
			text := fmt.Sprintf("2 tools, %q and %q, that %s calls %q, so one is lost; rename one", other.served, t.served, r.Name, t.Name)
			violations = append(violations, Violation{Severity: Refused, Text: text})
		}
		first[t.Name] = t
	}
	return violations
}

// LimitsSets reports whether [Rules.CheckSet] can find anything.
func (r *Rules) LimitsSets() bool {
	limits := func(rule clientRule) bool { return rule.maxTools > 0 }
	return r.maxTools > 0 || r.client != nil && (r.client.collides || slices.ContainsFunc(r.client.rules, limits))
}

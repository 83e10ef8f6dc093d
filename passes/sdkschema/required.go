package sdkschema

import (
	"regexp"
	"slices"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/gosrc/tags"
	"github.com/toolvet/toolvet/internal/schema"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// This file finds the properties of which a schema says two things: that a model must give them, and that it need not.

var (
	// optional matches a description that tells the model it may leave a property out.
	optional = regexp.MustCompile(`(?i)^\W*optional\b|[(\[]optional[)\],;:]|[,;.] optional\.?$|\bdefaults to\b|\bdefault( is |: ?\S| ?= ?\S)|\(default \S+\)`)
	// required matches one that tells it that it must not.
	required = regexp.MustCompile(`(?i)^\W*required\s*[:.\])-]|[(\[]required[)\]]|[,;.] required\.?$`)
	// conditional matches the words by which such a description holds only for some calls.
	conditional = regexp.MustCompile(`(?i)\b(if|when|unless|either|only|or|otherwise|except|mode|action|operation|method)\b|\bfor\b.*required|required.*\bfor\b`)
)

// requiredAndDefaulted returns the finding for a property that is both. Only a server that validates refuses a call without it.
func requiredAndDefaulted(e *entry.Entry, path string) finding.Finding {
	const fault = "is both required and defaulted, so its default is never used; make it optional, or remove the default"
	f := finding.AboutPath(rule.SDKDefault, e, schema.Input, path, fault)
	if !e.Validated {
		return f.As(rule.Note)
	}
	return f
}

// aboutItems matches the words with which a description turns from a list or an object to its members, and a member's name in quotes.
var aboutItems = regexp.MustCompile(`(?i)\b(each|every|items?|entry|entries|elements?|objects?|fields|keys)\b|\{|(^|\s)['"` + "`" + `]\w`)

// isDescribedAsOptional reports whether a property's description says that it may be left out. What it says of its members does not count.
func isDescribedAsOptional(description string, property *jsontree.Value) bool {
	if at := aboutItems.FindStringIndex(description); at != nil && (property.HasType("array") || property.HasType("object")) {
		description = description[:at[0]]
	}
	return optional.MatchString(description)
}

func isDescribedAsRequired(description string) bool {
	return required.MatchString(description) && !conditional.MatchString(description)
}

func checkRequired(e *entry.Entry) []finding.Finding {
	if e.Handwritten && !e.Foreign {
		return checkRequiredByHand(e)
	}
	if e.Input == nil {
		return nil
	}
	var findings []finding.Finding
	properties := make(map[*schema.Field]*jsontree.Value)
	root := jsontree.FromRaw(e.InputSchema)
	root.Walk(func(path string, at jsontree.Child) {
		if at.Keyword == "properties" {
			properties[e.Input.FieldAt(path)] = at.Schema
		}
	})
	for _, f := range e.Input.Fields {
		switch {
		case !f.Editable:
		case !f.Required && isDescribedAsRequired(f.Description):
			findings = append(findings, finding.AboutField(rule.SDKOptional, e, f, "is described as required, but its schema lets a call leave it out; make them agree"))
		case f.Required && !e.Marked() && isDescribedAsOptional(f.Description, properties[f]):
			findings = append(findings, finding.AboutField(rule.SDKOptional, e, f, "is described as optional, but %s requires it; %s", e.Input.Library, makeOptional(f)))
		}
	}
	if e.Marked() || e.Foreign {
		return findings
	}
	// Code may have given a property its default after the schema was derived, so the schema is asked, and not the fields.
	for _, m := range root.Get("properties").Pairs() {
		isReported := slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Field() == e.Input.FieldAt(m.Key) })
		if root.Requires(m.Key) && m.Value.Get("default") != nil && !isReported {
			findings = append(findings, requiredAndDefaulted(e, m.Key))
		}
	}
	return findings
}

func checkRequiredByHand(e *entry.Entry) []finding.Finding {
	var findings []finding.Finding
	jsontree.FromRaw(e.InputSchema).Walk(func(path string, at jsontree.Child) {
		// A branch of a union may require what is optional in the others.
		hasBranches := at.Schema.Get("anyOf") != nil || at.Schema.Get("oneOf") != nil || at.Schema.Get("allOf") != nil || at.Schema.Get("if") != nil
		for _, m := range at.Schema.Get("properties").Pairs() {
			fault := ""
			switch description, isRequired := m.Value.Get("description").Str(), at.Schema.Requires(m.Key); {
			case !at.IsPart():
			case isRequired && isDescribedAsOptional(description, m.Value):
				fault = "is described as optional, but its schema requires it; make them agree"
			case isRequired && m.Value.Get("default") != nil:
				findings = append(findings, requiredAndDefaulted(e, jsontree.JoinPath(path, m.Key)))
			case !isRequired && !hasBranches && isDescribedAsRequired(description):
				fault = "is described as required, but its schema lets a call leave it out; make them agree"
			}
			if fault != "" {
				findings = append(findings, finding.AboutProperty(rule.SDKOptional, e, jsontree.JoinPath(path, m.Key), fault))
			}
		}
	})
	return findings
}

func makeOptional(f *schema.Field) string {
	if tags.Parse(f.Tag.Get("jsonschema")).Has("required") {
		return "remove required from its tag, and add omitempty"
	}
	return "add omitempty to its json tag"
}

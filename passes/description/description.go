package description

import (
	_ "embed"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/gosrc/doctext"
	"github.com/toolvet/toolvet/internal/schema"
	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/manifest"
	"github.com/toolvet/toolvet/passes/export"
	"github.com/toolvet/toolvet/passes/internal/check"
	"github.com/toolvet/toolvet/passes/internal/retag"
)

//go:embed doc.go
var doc string

// Analyzer is the description check.
var Analyzer = check.Once[tag]("description", doc, export.Analyzer, find)

func find(pass *analysis.Pass, pkg *fragment.Package) []finding.Finding {
	var findings []finding.Finding
	fixes := retag.For(pass, pkg.Entries)
	for _, e := range pkg.Entries {
		if !e.Foreign && e.Kind != "" {
			findings = slices.Concat(findings, checkEntry(e), hiddenInValues(e), repeated(e), secrets(e), misstatedDefaults(e))
		}
		for _, result := range e.Results() {
			for _, f := range result.Fields {
				if !f.Editable {
					continue
				}
				if hidden := hiddenFault(f.Description, "description"); hidden != "" {
					findings = append(findings, finding.AboutField(rule.DescriptionInvisible, e, f, "%s", hidden))
				}
				if result.Direction == schema.Output || e.Kind == kinds.Graph {
					continue
				}
				if f.Description == "" && retag.HasStrayDescription(f) {
					continue // the schematag check says where it is, and has the fix
				}
				if f.Description == "" {
					undescribed := finding.AboutField(rule.DescriptionMissing, e, f, missing)
					undescribed.Message += "; " + remedy(f, result.Traits) // one finding a field, whichever library reads it
					findings = append(findings, fixes.Attach(undescribed))
				} else if fault := emptyFault(f.Description, f.Name, f.Var.Name()); fault != "" {
					findings = append(findings, finding.AboutField(ruleOfEmpty(fault), e, f, "%s", fault))
				}
			}
		}
	}
	return slices.Concat(findings, nearMisses(pkg))
}

const (
	missing     = "has no description, so the model must guess"
	repeatsName = "has a description that only repeats its name; say what the model cannot tell from the name"
)

// ruleOfEmpty returns the rule for what [emptyFault] has said.
func ruleOfEmpty(fault string) *rule.Rule {
	if fault == repeatsName {
		return rule.DescriptionNameOnly
	}
	return rule.DescriptionPlaceholder
}

// argumentFault says what is wrong with the description of a prompt's argument, or returns "".
func argumentFault(a manifest.Argument) (*rule.Rule, string) {
	if a.Description == "" {
		return rule.DescriptionMissing, "has no description, so a user must guess; add one"
	}
	if fault := hiddenFault(a.Title+a.Description, "description"); fault != "" {
		return rule.DescriptionInvisible, fault
	}
	fault := emptyFault(a.Description, a.Name)
	return ruleOfEmpty(fault), fault
}

func checkEntry(e *entry.Entry) []finding.Finding {
	var findings []finding.Finding
	add := func(r *rule.Rule, path, fault string) {
		switch {
		case fault == "":
		case path == "":
			findings = append(findings, finding.About(r, e, "%s", fault))
		case fault == repeatsName: // One constant may describe the same property of many tools.
			findings = append(findings, finding.AboutProperty(r, e, path, fault).Once(path+" "+fault))
		default:
			findings = append(findings, finding.AboutProperty(r, e, path, fault))
		}
	}
	addIfEmpty := func(path, description string, names ...string) {
		fault := emptyFault(description, names...)
		add(ruleOfEmpty(fault), path, fault)
	}
	add(rule.DescriptionInvisible, "", hiddenFault(e.Title+e.Description, "description"))
	switch {
	case e.NoDescriptionField || e.Kind == kinds.Graph || e.Reason != "" || !e.Known("description"):
	case strings.TrimSpace(e.Description) != "" && e.Marked():
		addIfEmpty("", e.Description, e.Name, e.Func.Name())
	case strings.TrimSpace(e.Description) != "":
		addIfEmpty("", e.Description, e.Name)
	case e.Marked():
		add(rule.DescriptionMissing, "", missing+"; write a doc comment")
	case e.Kind.HasURI():
		add(rule.DescriptionMissing, "", missing+"; say what it holds")
	default:
		add(rule.DescriptionMissing, "", missing+"; say what it does, and when to use it")
	}
	add(rule.DescriptionInvisible, "", hiddenFault(e.Instructions, "instructions"))
	for _, a := range e.Arguments {
		if r, fault := argumentFault(a); fault != "" && !e.Marked() {
			findings = append(findings, finding.AboutArgument(r, e, a.Name, "has the argument %q, which %s", a.Name, fault))
		}
	}
	if !e.Handwritten {
		return findings
	}
	// The branches of a union often repeat a property only to constrain it, so they are left alone.
	var visit func(s *jsontree.Value, path string)
	visit = func(s *jsontree.Value, path string) {
		for child := range s.Children() {
			// A value that is no schema at all is a finding of the schematag check.
			if isSchema := child.Schema.Is(jsontree.KindObject) || child.Schema.Is(jsontree.KindBool); !child.IsPart() || !isSchema {
				continue
			}
			at, text := child.Path(path), child.Schema.Get("description").Str()
			add(rule.DescriptionInvisible, at, hiddenFault(text, "description"))
			if child.Keyword == "properties" && text == "" && e.Knows(at, "description") && child.Schema.Get("$ref") == nil && child.Schema.Get("const") == nil {
				add(rule.DescriptionMissing, at, missing+"; add one to its schema")
			} else if child.Keyword == "properties" && text != "" {
				addIfEmpty(at, text, child.Name)
			}
			visit(child.Schema, at)
		}
	}
	visit(jsontree.FromRaw(e.InputSchema), "")
	return findings
}

func remedy(f *schema.Field, library schema.Traits) string {
	tag := "a jsonschema tag"
	if library.Reads.Keywords {
		tag = `a jsonschema:"description=..." tag`
	} else if library.Reads.OwnTags {
		tag = "a description tag"
	}
	switch comment := doctext.Description(f.Doc); {
	case f.IsParam():
		return "put a comment after it"
	case library.Reads.Comments:
		return "write a comment on it"
	case comment != "" && !doctext.IsPlaceholder(comment):
		return library.Library + " cannot see its comment, so copy that into " + tag
	}
	return "describe it in " + tag
}

// emptyFault says how a description fails to describe, or returns "".
func emptyFault(description string, names ...string) string {
	for _, name := range names {
		if letters(description) == letters(name) {
			return repeatsName
		}
		if doctext.IsPlaceholder(description) || doctext.IsPlaceholder(strings.TrimPrefix(description, name+" ")) {
			return "has a placeholder for a description, which the model will read; write the real one"
		}
	}
	return ""
}

func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// tag sets this check's facts apart from those of the others.
type tag struct{}

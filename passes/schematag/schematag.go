package schematag

import (
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/gosrc/tags"
	"github.com/toolvet/toolvet/internal/schema"
	"github.com/toolvet/toolvet/internal/schema/lint"
	"github.com/toolvet/toolvet/internal/schema/problem"
	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/internal/support/spell"
	"github.com/toolvet/toolvet/passes/internal/check"
	"github.com/toolvet/toolvet/passes/internal/retag"
	"github.com/toolvet/toolvet/passes/schemas"
)

//go:embed doc.go
var doc string

// Analyzer is the schematag check.
var Analyzer = check.Once[tag]("schematag", doc, schemas.Analyzer, find)

func find(pass *analysis.Pass, pkg *fragment.Package) []finding.Finding {
	var findings []finding.Finding
	fixes := retag.For(pass, pkg.Entries)
	for _, e := range pkg.Entries {
		findings = append(findings, fixes.AttachToTags(check.Problems(e, word))...)
		if e.Handwritten && !e.Foreign && e.Failures == nil { // a fault that stops the framework is for sdkschema
			lint.Schema(jsontree.FromRaw(e.InputSchema), func(path string, code problem.Code) {
				if !restsOnAbsence(code) || e.KnowsAllOf(path) {
					findings = append(findings, finding.AboutProperty(ruleOf(code), e, path, describe(code)).AtMost(levelOf(e, code)))
				}
			})
		}
		for _, result := range e.Results() {
			for _, f := range result.Fields {
				if !f.Editable || f.Tag == "" {
					continue
				}
				for _, fault := range slices.Concat(unreadTags(f, result), wrongDialect(f, result.Traits)) {
					findings = append(findings, fixes.Attach(finding.AboutField(fault.rule, e, f, "%s", fault.text).AtMost(fault.level)))
				}
			}
		}
	}
	return findings
}

// A tagFault is what is wrong with a field's tag. Its text continues a sentence that starts with the field.
type tagFault struct {
	rule  *rule.Rule
	level rule.Level
	text  string
}

func newFault(r *rule.Rule, format string, args ...any) tagFault {
	return tagFault{r, r.Level, fmt.Sprintf(format, args...)}
}

// unreadTags says which of a field's tags the library never sees.
func unreadTags(f *schema.Field, result *schema.Result) (faults []tagFault) {
	report := func(format string, args ...any) { faults = append(faults, newFault(rule.TagUnread, format, args...)) }
	library, reads := result.Library, result.Reads
	pairs, _ := tags.ParsePairs(f.Tag)
	for _, pair := range pairs {
		if pair.Broken && (strings.HasPrefix(pair.Key, "jsonschema") || pair.Key == "description") {
			report(`has a lone backslash in its %s tag, so the whole tag is lost; write \\ for each \`, pair.Key)
		}
		if !strings.HasPrefix(pair.Key, "jsonschema_") && pair.Key != "jsonschema" && spell.Nearest(pair.Key, []string{"jsonschema"}) != "" {
			report("has the tag %s, which nothing reads; did you mean jsonschema?", pair.Key)
		}
		// Another library may well read a default, so it matters only if the model is made to give the value.
		if result.Direction == schema.Input && (pair.Key == "default" && f.Required || slices.Contains(constraintKeys, pair.Key)) &&
			!strings.Contains(f.Tag.Get("jsonschema")+f.Description, pair.Value) {
			report("has a %s tag, which %s does not read; %s", pair.Key, library, stateIt(reads, pair.Key))
		}
	}
	for _, key := range retag.DescriptionKeys(f) {
		if f.Description == "" || overwritten(f, key, reads) {
			report("has its description in the tag %s, which %s does not read; copy it into the %s tag", key, library, descriptionTag(reads))
		}
	}
	if f.Tag.Get("enum") != "" && !reads.OwnTags && result.Direction == schema.Input && !strings.Contains(f.Tag.Get("jsonschema"), "enum=") {
		remedy := "write enum= before each value, in the jsonschema tag"
		if !reads.EnumKeyword {
			remedy = "name the values in the description"
		}
		if reads.EnumKeyword || !mentionsAll(f.Description, f.Tag.Get("enum")) {
			report("has an enum tag, which %s does not read; %s", library, remedy)
		}
	}
	if f.Tag.Get("jsonschema_extras") != "" && !reads.Keywords {
		report("has a jsonschema_extras tag, which %s does not read; say it in the description", library)
	}

	return faults
}

var constraintKeys = []string{"minimum", "maximum", "minLength", "maxLength", "pattern", "minItems", "maxItems"}

func stateIt(reads schema.TagRules, keyword string) string {
	if reads.Keywords {
		return "write " + keyword + "= in the jsonschema tag"
	}
	return "say it in the description"
}

var semicolon = regexp.MustCompile(`;(` + strings.Join(tags.Constraints, "|") + `)=|;required\b`)

// wrongDialect says what is lost from a jsonschema tag. Whether a keyword fits its type is judged as the schema is derived.
func wrongDialect(f *schema.Field, traits schema.Traits) (faults []tagFault) {
	report := func(format string, args ...any) { faults = append(faults, newFault(rule.TagDialect, format, args...)) }
	library, reads := traits.Library, traits.Reads
	value := f.Tag.Get("jsonschema")
	tag := tags.Parse(value)
	if reads.Keywords && len(tag.Keywords) > 0 && semicolon.MatchString(value) {
		report("has a semicolon between keywords, which makes the second a part of the first; use a comma")
	}
	if strings.Contains(f.Description, `\,`) && strings.Contains(string(f.Tag), `\\,`) {
		faults = append(faults, newFault(rule.TagComma, `has \\, in its description, which %s serves with the backslash; write a plain comma`, library))
	}
	switch {
	case reads.Text:
		unread := slices.ContainsFunc(tag.Keywords, func(k tags.Keyword) bool {
			return (k.Key != "enum" || !reads.EnumKeyword) && (slices.Contains(tags.Keywords, k.Key) || k.Key == "-")
		})
		switch {
		case !unread || schema.KeywordTag.MatchString(value): // one that matches is a failure, for sdkschema
		case f.Description != value:
			report("has keywords in its jsonschema tag that %s ignores; say them in the description", library)
		default:
			report("has keywords in its jsonschema tag, which %s takes for text, so the model reads %q; keep only the description", library, f.Description)
		}
		if last := len(faults) - 1; last >= 0 && faults[last].rule == rule.TagDialect && losesNothing(f, tag) {
			faults[last].level = rule.Note
		}
	case reads.OwnTags:
		if tag.Description() != "" && f.Description == "" || len(tag.Keywords) > 0 && !tag.Has("required") {
			report("has a jsonschema tag, which %s does not read; use the description and enum tags", library)
		}
	case reads.Literally:
		if tag.Text != "" && f.Description == "" {
			report("has free text in its jsonschema tag, which %s drops; start it with description=", library)
		}
		for _, key := range tag.Cut {
			faults = append(faults, newFault(rule.TagComma, `has a comma in its %s, where %s cuts it short; write \\, for each comma`, key, library))
		}
		for _, key := range tag.Spaced {
			report("has a space before the keyword %s, so %s ignores it; remove the space", key, library)
		}
	}
	return faults
}

// losesNothing reports whether a tag's keywords say only what is so without them, as "required," does
// on a field that is required anyway, while the model still reads a description.
func losesNothing(f *schema.Field, tag tags.Tag) bool {
	isLost := func(k tags.Keyword) bool {
		switch k.Key {
		case "required":
			return tag.Has("required") != f.Required
		case "optional", "omitempty":
			return f.Required
		}
		return k.Key != "description" && k.Key != "title"
	}
	isDescribed := tag.Description() != "" || f.Description != f.Tag.Get("jsonschema")
	return isDescribed && !slices.ContainsFunc(tag.Keywords, isLost)
}

// overwritten reports whether a description is in a tag that the library does not read, while it serves keywords in its place.
func overwritten(f *schema.Field, key string, reads schema.TagRules) bool {
	tag := tags.Parse(f.Tag.Get("jsonschema"))
	return reads.OnlyText() && f.Tag.Get(key) != "" && f.Description != "" && tag.Description() == ""
}

func descriptionTag(reads schema.TagRules) string {
	if reads.OwnTags {
		return "description"
	}
	return "jsonschema"
}

func mentionsAll(description, values string) bool {
	return !slices.ContainsFunc(strings.Split(values, ","), func(value string) bool { return !strings.Contains(description, strings.TrimSpace(value)) })
}

// tag sets this check's facts apart from those of the others.
type tag struct{}

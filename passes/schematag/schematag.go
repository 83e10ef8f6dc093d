package schematag

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/finding"
	"github.com/toolvet/toolvet/internal/fragment"
	"github.com/toolvet/toolvet/internal/retag"
	"github.com/toolvet/toolvet/internal/schema"
	"github.com/toolvet/toolvet/internal/tags"
	"github.com/toolvet/toolvet/passes/internal/check"
)

//go:embed doc.go
var doc string

// Analyzer is the schematag check.
var Analyzer = check.New("schematag", doc, find)

func find(_ *analysis.Pass, pkg *fragment.Package) []finding.Finding {
	var findings []finding.Finding
	fixes := retag.For(pkg.Entries)
	for _, e := range pkg.Entries {
		findings = append(findings, fixes.Problems(e)...)
		for _, result := range e.Results() {
			for _, f := range result.Fields {
				if !f.Editable || f.Tag == "" {
					continue
				}
				for _, fault := range checkTag(f, result) {
					findings = append(findings, fixes.Attach(finding.AboutField(e, f, "%s", fault)))
				}
			}
		}
	}
	return findings
}

// checkTag says what is lost from a field's tags. Whether a keyword fits its type is judged as the schema is derived.
func checkTag(f *schema.Field, result *schema.Result) []string {
	var faults []string
	report := func(format string, args ...any) { faults = append(faults, fmt.Sprintf(format, args...)) }
	library, style := result.Dialect.Library, result.Dialect.Tags
	pairs, _ := tags.ParsePairs(f.Tag)
	for _, pair := range pairs {
		if pair.Broken && (strings.HasPrefix(pair.Key, "jsonschema") || pair.Key == "description") {
			report(`has a lone backslash in its %s tag, so the whole tag is lost; write \\ for each \`, pair.Key)
		}
	}
	for _, key := range retag.DescriptionKeys {
		if f.Description == "" && f.Tag.Get(key) != "" || overwritten(f, key, style) {
			report("has its description in the tag %s, which %s does not read; move it to the %s tag", key, library, descriptionTag(style))
		}
	}
	if f.Tag.Get("enum") != "" && style != schema.FantasyTags && result.Direction == schema.Input && !strings.Contains(f.Tag.Get("jsonschema"), "enum=") {
		remedy := "write enum= before each value, in the jsonschema tag"
		if style == schema.GoogleTags {
			remedy = "name the values in the description"
		}
		if style != schema.GoogleTags || !mentionsAll(f.Description, f.Tag.Get("enum")) {
			report("has an enum tag, which %s does not read; %s", library, remedy)
		}
	}
	if f.Tag.Get("jsonschema_extras") != "" && style != schema.AnyTags && style != schema.InvopopTags {
		report("has a jsonschema_extras tag, which %s does not read; say it in the description", library)
	}

	value := f.Tag.Get("jsonschema")
	tag := tags.Parse(value)
	switch style {
	case schema.GoogleTags, schema.MCPGoTags:
		unread := slices.ContainsFunc(tag.Keywords, func(k tags.Keyword) bool {
			return (k.Key != "enum" || style == schema.GoogleTags) && (slices.Contains(tags.Keywords, k.Key) || k.Key == "-")
		})
		if unread && !schema.KeywordTag.MatchString(value) { // one that matches is a failure, for sdkschema
			report("has keywords in its jsonschema tag, which %s takes for text, so the model reads %q; keep only the description", library, f.Description)
		}
	case schema.FantasyTags:
		if tag.Description() != "" && f.Description == "" || len(tag.Keywords) > 0 && !tag.Has("required") {
			report("has a jsonschema tag, which %s does not read; use the description and enum tags", library)
		}
	case schema.InvopopTags:
		if tag.Text != "" && f.Description == "" {
			report("has free text in its jsonschema tag, which %s drops; start it with description=", library)
		}
		for _, key := range tag.Cut {
			report(`has a comma in its %s, where %s cuts it short; write \\, for each comma`, key, library)
		}
		for _, key := range tag.Spaced {
			report("has a space before the keyword %s, so %s ignores it; remove the space", key, library)
		}
	}
	return faults
}

// overwritten reports whether a description is in a tag that the library does not read, while it serves keywords in its place.
func overwritten(f *schema.Field, key string, style schema.TagStyle) bool {
	tag := tags.Parse(f.Tag.Get("jsonschema"))
	return style == schema.GoogleTags && f.Tag.Get(key) != "" && f.Description != "" && tag.Description() == ""
}

func descriptionTag(style schema.TagStyle) string {
	if style == schema.FantasyTags {
		return "description"
	}
	return "jsonschema"
}

func mentionsAll(description, values string) bool {
	return !slices.ContainsFunc(strings.Split(values, ","), func(value string) bool { return !strings.Contains(description, strings.TrimSpace(value)) })
}

package portability

import (
	_ "embed"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/gosrc/source"
	"github.com/toolvet/toolvet/internal/output/provider"
	"github.com/toolvet/toolvet/internal/schema"
	"github.com/toolvet/toolvet/passes/export"
	"github.com/toolvet/toolvet/passes/internal/check"
)

//go:embed doc.go
var doc string

// New returns the portability check for the given targets, such as "openai-strict".
// Its flag "target" replaces them.
func New(targets ...string) (*analysis.Analyzer, error) {
	rules, err := provider.Targets(targets)
	if err != nil {
		return nil, err
	}
	a := check.New("portability", doc, export.Analyzer, func(pass *analysis.Pass, pkg *fragment.Package) []finding.Finding {
		var findings []finding.Finding
		for _, e := range pkg.Entries {
			findings = append(findings, checkTool(e, rules)...)
		}
		return append(findings, checkSet(pass, pkg, rules)...)
	})
	a.Flags.Func("target", "comma-separated `providers` to check for: "+strings.Join(provider.TargetNames, ", "), func(list string) (err error) {
		rules, err = provider.Targets(strings.FieldsFunc(list, func(r rune) bool { return r == ',' }))
		return err
	})
	return a, nil
}

func checkTool(e *entry.Entry, targets []*provider.Rules) []finding.Finding {
	if e.Kind != entry.Tool || e.Reason != "" || e.Foreign && e.Input == nil || e.InputSchema == nil || e.Partial || len(e.Failures) > 0 {
		return nil
	}
	if len(targets) == 0 && e.MCP {
		targets = []*provider.Rules{provider.Common}
	}
	var findings []finding.Finding
	for _, rules := range targets {
		for _, v := range rules.Adapt(&e.Entry).Violations {
			if v.Severity == provider.Repaired && e.Marked() || v.Severity == provider.Invalid && !v.Output {
				continue
			}
			if f := fieldAt(e, v); f != nil {
				findings = append(findings, finding.AboutField(e, f, "%s", v.Text))
			} else if v.Path != "" && !v.Output {
				findings = append(findings, finding.AboutProperty(e, v.Path, v.Text))
			} else {
				findings = append(findings, finding.About(e, "%s", v))
			}
		}
	}
	return findings
}

// fieldAt returns the field that a violation is about, or nil.
func fieldAt(e *entry.Entry, v provider.Violation) *schema.Field {
	result := e.Input
	if v.Output {
		result = e.Output
	}
	if result == nil {
		return nil
	}
	want := strings.NewReplacer("[]", "", ".*", "").Replace(v.Path)
	for _, f := range result.Fields {
		path := f.Name
		for parent := f.Parent; parent != nil; parent = parent.Parent {
			path = parent.Name + "." + path
		}
		if path == want && f.Editable {
			return f
		}
	}
	return nil
}

// checkSet checks the limits on all the tools together, in the first package of a program that passes one.
func checkSet(pass *analysis.Pass, pkg *fragment.Package, targets []*provider.Rules) []finding.Finding {
	files := source.Files(pass)
	if len(files) == 0 || !slices.ContainsFunc(targets, (*provider.Rules).LimitsSets) {
		return nil
	}
	faults := func(rules *provider.Rules, fragments []*fragment.Fragment) []string {
		doc, _, _ := fragment.Merge(fragments) // other checks report its errors
		if doc == nil {
			return nil
		}
		var tools []*provider.Tool
		for _, e := range doc.AllTools() {
			tools = append(tools, rules.Adapt(e))
		}
		return rules.CheckSet(tools)
	}
	var findings []finding.Finding
targets:
	for _, rules := range targets {
		for _, fragments := range pkg.Imports {
			if !rules.LimitsSets() || faults(rules, fragments) != nil {
				continue targets
			}
		}
		for _, fault := range faults(rules, append(slices.Clip(pkg.Inherited), pkg.Own)) {
			findings = append(findings, finding.Finding{Pos: files[0].Package, Message: "this package and its imports have " + fault})
		}
	}
	return findings
}

package portability

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/output/provider"
	"github.com/toolvet/toolvet/internal/schema"
	"github.com/toolvet/toolvet/passes/export"
	"github.com/toolvet/toolvet/passes/internal/check"
)

//go:embed doc.go
var doc string

// New returns the portability check for the given targets, such as "openai-strict".
// Its flag "target" replaces them, and its flag "server" replaces the names that servers give themselves.
func New(targets ...string) (*analysis.Analyzer, error) {
	var s settings
	var err error
	s.targets, err = provider.Targets(targets)
	if err != nil {
		return nil, err
	}
	a := check.Once[tag]("portability", doc, export.Analyzer, s.find)
	a.Flags.Func("target", "comma-separated `providers` and clients to check for: "+strings.Join(provider.TargetNames(), ", "), func(list string) (err error) {
		s.targets, err = provider.Targets(strings.FieldsFunc(list, func(r rune) bool { return r == ',' }))
		return err
	})
	a.Flags.StringVar(&s.server, "server", "", "the `name` that clients put before a tool's, if not the server's own")
	return a, nil
}

type settings struct {
	targets []*provider.Rules
	server  string
}

func (s *settings) find(pass *analysis.Pass, pkg *fragment.Package) []finding.Finding {
	var findings []finding.Finding
	named := namedInImports(pkg)
	for _, e := range pkg.Entries {
		for _, rules := range s.targets {
			for _, v := range rules.CheckInstructions(e.Instructions) {
				findings = append(findings, finding.About(ruleFor[v.Severity], e, "%s", v.Text))
			}
		}
		if e.Kind != kinds.Tool || e.Reason != "" || len(e.Failures) > 0 {
			continue
		}
		for _, v := range slices.Concat(s.forProviders(e), s.forClients(e, named)) {
			direction := schema.Input
			if v.Output {
				direction = schema.Output
			} else if !v.OfName && !e.KnowsAllOf(v.Path) {
				continue
			}
			findings = append(findings, finding.AboutPath(ruleFor[v.Severity], e, direction, v.Path, v.Text))
		}
	}
	return append(findings, s.checkSets(pass, pkg)...)
}

var ruleFor = map[provider.Severity]*rule.Rule{
	provider.Refused: rule.PortabilityRefused, provider.Repaired: rule.PortabilityRefused, provider.Invalid: rule.PortabilityRefused,
	provider.Advisory: rule.PortabilityAltered, provider.Ignored: rule.PortabilityIgnored,
}

// hasSchemaToJudge reports whether some of a tool's input is known, and is the user's to mend.
func hasSchemaToJudge(e *entry.Entry) bool {
	return (!e.Foreign || e.Input != nil) && e.InputSchema != nil
}

// forProviders returns what the targets' APIs object to, and what common clients do besides.
func (s *settings) forProviders(e *entry.Entry) (violations []provider.Violation) {
	if !hasSchemaToJudge(e) {
		return nil
	}
	type cause struct {
		output     bool
		path, rule string
	}
	told := make(map[cause]bool)
	targets := slices.Clip(s.targets)
	if own := provider.StrictFor(&e.Entry); own != nil && !slices.Contains(targets, own) {
		targets = append(targets, own)
	}
	for _, rules := range append(targets, provider.Common) {
		if rules.IsClient() || rules == provider.Common && !e.MCP {
			continue
		}
		for _, v := range rules.Adapt(&e.Entry).Violations {
			id := cause{v.Output, v.Path, v.Rule}
			// toolvet's own export repairs a marked tool, and an invalid input is for the schematag check.
			isMoot := v.Severity == provider.Repaired && e.Marked() || v.Severity == provider.Invalid && !v.Output
			if !isMoot && (rules != provider.Common || !told[id]) {
				violations, told[id] = append(violations, v), true
			}
		}
	}
	return violations
}

// forClients returns what the clients among the targets do to a tool.
func (s *settings) forClients(e *entry.Entry, namedInImports map[fragment.Place]bool) (violations []provider.Violation) {
	for _, rules := range s.targets {
		if !rules.IsClient() || !e.MCP && !e.Marked() {
			continue
		}
		// The package that writes a tool may not know its server. The first that does has the last word on its name.
		nameIsNews := !e.Foreign || s.server == "" && !namedInImports[e.Place()] && !slices.ContainsFunc(rules.View(&e.Entry, "").Violations, isOfName)
		for _, v := range rules.View(&e.Entry, cmp.Or(s.server, e.Server)).Violations {
			if v.OfName && nameIsNews || !v.OfName && (!e.Foreign || v.Path != "" && e.Input != nil) {
				violations = append(violations, v)
			}
		}
	}
	return violations
}

func isOfName(v provider.Violation) bool { return v.OfName }

// namedInImports returns the places of the tools whose server's name an import has known.
func namedInImports(pkg *fragment.Package) map[fragment.Place]bool {
	named := make(map[fragment.Place]bool)
	for _, f := range pkg.Inherited {
		for _, r := range f.Records {
			if r.Server != "" {
				named[r.Place] = true
			}
		}
	}
	return named
}

// tag sets this check's facts apart from those of the others.
type tag struct{}

package resource

import (
	_ "embed"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/internal/support/uri"
	"github.com/toolvet/toolvet/passes/export"
	"github.com/toolvet/toolvet/passes/internal/check"
)

//go:embed doc.go
var doc string

// Analyzer is the resource check.
var Analyzer = check.OnCalls[tag]("resource", doc, export.Analyzer, check.IfArgumentsAreRead, find)

func find(c *check.Calls) (findings []finding.Finding) {
	pkg := c.Package
	for _, e := range pkg.Entries {
		if !e.Kind.HasURI() || e.Reason != "" || e.Dead || e.Foreign {
			continue
		}
		// A server may list a template as a resource too, for the clients that show no templates.
		isTemplateToo := e.Kind == kinds.Resource && slices.ContainsFunc(pkg.Entries, func(other *entry.Entry) bool { return other.URITemplate == e.URI })
		if fault := syntaxFault(e); fault != "" && (!isTemplateToo || startUpFault(e) != "") {
			findings = append(findings, finding.About(rule.ResourceSyntax, e, "%s", fault))
			continue
		}
		if underscoredScheme.MatchString(e.ID()) {
			findings = append(findings, finding.About(rule.ResourceScheme, e, "has _ in its scheme, which no URI may have, so clients that parse it refuse it; use -"))
		} else if !hasScheme.MatchString(e.ID()) {
			findings = append(findings, finding.About(rule.ResourceScheme, e, "has no scheme, which MCP requires, so clients may refuse it; start it with one, as in docs://"))
		}
		if e.Overwrites != nil {
			f := finding.About(rule.ResourceDuplicate, e, "overwrites the one registered at %s, which is never served; change or remove one", e.Overwrites.Place())
			findings = append(findings, f)
		}
		findings = append(findings, checkHidden(e, pkg.Entries)...)
	}
	return slices.Concat(findings, checkLinks(pkg), checkQueries(c))
}

// hasScheme also takes a template that leaves the scheme to a variable.
var hasScheme = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9+._-]*:|[A-Za-z0-9+._-]*\{)`)

var underscoredScheme = regexp.MustCompile(`^[A-Za-z0-9+.-]*_[A-Za-z0-9+._-]*:`)

var hasVariable = regexp.MustCompile(`\{[^{}"]+\}`)

// syntaxFault says why no URI reaches an entry as it is written, or returns "".
func syntaxFault(e *entry.Entry) string {
	if e.Marked() { // its directive has been judged
		return ""
	}
	if e.Kind == kinds.Template {
		if err := uri.Check(e.URITemplate); err != nil {
			return fmt.Sprintf("does not parse (%v), so the server panics at start-up; a variable's name takes only letters, digits and _", err)
		}
		return ""
	}
	if fault := startUpFault(e); fault != "" {
		return fault
	}
	if variable := hasVariable.FindString(e.URI); variable != "" {
		return fmt.Sprintf("has %s in a fixed URI, which is matched letter for letter, so no real one can be read; add it as a template", variable)
	}
	return ""
}

// startUpFault says why go-sdk panics on a fixed resource, or returns "".
func startUpFault(e *entry.Entry) string {
	if _, err := url.Parse(e.URI); err != nil && e.Source.Framework == "go-sdk" {
		return fmt.Sprintf("does not parse (%v), so go-sdk panics at start-up; correct it, or add it as a template", errors.Unwrap(err))
	}
	return ""
}

func checkHidden(e *entry.Entry, all []*entry.Entry) []finding.Finding {
	rivals := e.ShadowedBy
	for _, other := range all { // the registry serves through go-sdk, which sorts them
		if e.Marked() && other.Marked() && other.Kind == kinds.Template && other.URITemplate < e.URITemplate {
			rivals = append(rivals, other.URITemplate)
		}
	}
	for _, rival := range rivals {
		if text, level := wordRival(e, rival); text != "" {
			return []finding.Finding{finding.About(rule.ResourceHidden, e, "%s", text).On(strconv.Quote(rival)).As(level)}
		}
	}
	return nil
}

// wordRival says what a template that may be tried first does to an entry, or returns "".
func wordRival(e *entry.Entry, rival string) (string, rule.Level) {
	covers, err := uri.Covers(rival, e.URITemplate)
	// mcp-go passes over a template that cannot split a URI into its variables, so an odd URI may still get through.
	maySplit, example := e.Source.Framework == "mcp-go", uri.Example(e.URITemplate)
	switch {
	case err != nil:
		return fmt.Sprintf("may be hidden by %q, which is not known because of %v; shorten them", rival, err), rule.Warning
	case !covers, maySplit && (strings.ContainsAny(rival, "?&;") || !uri.Splits(rival, example)):
		return "", rule.Warning
	case e.RivalsByChance:
		return fmt.Sprintf("has only URIs that %q takes too, and this release of mcp-go chooses between them by chance; "+
			"make them differ", rival), rule.Warning
	case maySplit:
		return fmt.Sprintf("is not reached by %s and its like, since %q is tried first; "+
			"register it first, or make them differ", example, rival), rule.Error
	}
	return fmt.Sprintf("is never reached, since %q is tried first and takes all its URIs; make them differ", rival), rule.Error
}

// checkLinks finds the tools whose interface is a resource that is not served. Only a command has all of them in sight.
func checkLinks(pkg *fragment.Package) (findings []finding.Finding) {
	records := sync.OnceValue(func() []*fragment.Record { return fragment.Records(append(slices.Clip(pkg.Inherited), pkg.Own)) })
	for _, e := range pkg.Entries {
		link := jsontree.FromRaw(e.Meta).Get("ui").Get("resourceUri").Str()
		if link == "" || !e.FromMain || e.Kind != kinds.Tool || e.Unconfirmed {
			continue
		}
		mayServe := func(r *fragment.Record) bool {
			switch {
			case r.Reason != "" && r.Kind != kinds.Server: // it may be anything
				return true
			case r.Kind == kinds.Template:
				return uri.Matches(r.Name, link)
			}
			return r.Kind == kinds.Resource && r.Name == link
		}
		if !slices.ContainsFunc(records(), mayServe) {
			f := finding.About(rule.ResourceLink, e, "has its interface at %q, which is not served, so a client shows none; add that resource, or correct _meta.ui.resourceUri", link)
			findings = append(findings, f)
		}
	}
	return findings
}

// tag sets this check's facts apart from those of the others.
type tag struct{}

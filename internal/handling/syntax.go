package handling

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/effect"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/jsontree"
	"github.com/toolvet/toolvet/internal/uri"
)

// This file decides which syntax an argument has been spliced into, by the call that is given the text or by the text itself.

var (
	// sendsRequest matches the functions of HTTP libraries that take a URL.
	sendsRequest = newPattern(`\.NewRequest\w*$|(?i:http|rest|req)[^.]*\.(\w+\.)?(Get|Post|Put|Patch|Delete|Head|Execute)$`)
	// wholeURL matches what stands before an argument that is a URL's host, or all of its path.
	wholeURL = regexp.MustCompile(`^[\x00\x01]*(\w+://[^/?]*)?$`)
	rootOnly = regexp.MustCompile(`^[\x00]*(\w+://[^/?]*)?/$`)

	// sqlText matches the start of a statement or of a clause. A sentence would have these words in lower case.
	sqlText = regexp.MustCompile(`(?s)\b(SELECT\b.+\bFROM|INSERT\s+INTO|UPDATE\s+\S+\s+SET|DELETE\s+FROM|(CREATE|DROP|ALTER|TRUNCATE)\s+(TABLE|DATABASE|SCHEMA|INDEX|VIEW|USER)|` +
		`SHOW\s+[A-Z]+|DESCRIBE|WHERE|(ORDER|GROUP)\s+BY)\s|\b(AND|OR)\s+\S+\s*(=|!=|I?LIKE|IN)\s*\(?'?%*$`)
	// comparison matches a test of a name against a quoted literal, which many query languages write alike.
	comparison = regexp.MustCompile(`^[\x00 (]*[A-Za-z_][\w.]*\s*(=|!=|I?LIKE|IN|CONTAINS)\s*\(?'%*$`)
	scriptText = regexp.MustCompile(`(?s)\b(document|window)\.\w+.*['"` + "`" + `]$|tell application `)
	shells     = regexp.MustCompile(`(^|/)((ba|z|da|k|fi)?sh|cmd|powershell|pwsh)(\.exe)?$`)
	scripters  = regexp.MustCompile(`(^|/)(osascript|node|python[\d.]*|ruby|perl)$`)

	// These match the names of arguments that are meant to be all of a piece of syntax, though constant text wraps them.
	wholeQuery = regexp.MustCompile(`(?i)(^|[_.]|raw)(sql|query|statement|where|filter|condition|expr|expression|clause)s?$|where`)
	wholeCode  = regexp.MustCompile(`(?i)(command|cmd|script|code|expression|args|arguments|flags|options)$`)
	wholeRoute = regexp.MustCompile(`(?i)(endpoint|url|uri|route|api_?path|query_?string)$`)
)

// noteSink is told of a call that is not followed, and judges the splices that it is given.
func (r *run) noteSink(c *eval.Call) {
	if r.m.MarksOf(c.Args...) == nil {
		return
	}
	r.sendsArguments = true
	sink := eval.ShortName(c.ID)
	f, acts := effect.Of(c.ID)
	switch {
	case acts && f.Kind == effect.Command:
		r.noteCommand(c, f.Operand)
	case acts && f.Operand != effect.None:
		r.noteControl(f.Kind, c.Arg(f.Operand))
		operands := c.Args[f.Operand : f.Operand+1]
		if c.ID == "os.Rename" {
			operands = c.Args
		}
		r.judgeSplices(sink, operands, func(l label) (entry.Syntax, bool) { return syntaxFor(f.Kind, c.ID, l) })
	case c.ID != "" && !isStandard(packageOf(c.ID)) && !r.program.Has(packageOf(c.ID)) && sendsRequest.MatchString(c.ID):
		isText := func(v eval.Value) bool { _, ok := r.m.Resolve(v).(*eval.Interface); return !ok }
		if i := slices.IndexFunc(c.Args, func(v eval.Value) bool { return isText(v) && strings.Contains(r.shapeOf(v), "/") }); i >= 0 {
			r.judgeSplices(sink, c.Args[i:i+1], urlSyntax)
		}
	}
	r.judgeSplices(cmp.Or(sink, "a function that is not known"), c.Args, syntaxByText)
}

// noteURLField is told of a value that is put in a field, which may be one of a URL.
func (r *run) noteURLField(owner *ir.Type, name string, v eval.Value) {
	if r.isGeneral && (name == "Path" || name == "RawQuery") && owner.QualifiedName() == "net/url.URL" {
		r.judgeSplices("url.URL."+name, []eval.Value{v}, urlSyntax)
	}
}

// noteCommand judges a call that starts a process. The name of the program is at the given index, and its arguments follow.
func (r *run) noteCommand(c *eval.Call, name int) {
	r.noteControl(effect.Command, c.Arg(name))
	words, _ := c.Items(c.Arg(name + 1)).Exact()
	runsText := func(v eval.Value) bool {
		option, _ := eval.Text(c.Resolve(v))
		return slices.Contains([]string{"-c", "-lc", "-ec", "-e", "/c", "-command"}, strings.ToLower(option))
	}
	i := slices.IndexFunc(words, runsText)
	program, isKnown := eval.Text(c.Resolve(c.Arg(name)))
	syntax := entry.Shell
	switch {
	case i < 0 || i == len(words)-1:
		return
	case scripters.MatchString(program):
		syntax = entry.Script
	case isKnown && !shells.MatchString(program):
		return
	}
	r.noteControl(effect.Command, words[i+1])
	r.judgeSplices(eval.ShortName(c.ID), words[i+1:i+2], func(l label) (entry.Syntax, bool) { return syntax, !wholeCode.MatchString(l.key) })
}

func syntaxFor(kind effect.Kind, id string, l label) (entry.Syntax, bool) {
	switch kind {
	case effect.Network:
		if strings.HasPrefix(id, "net/http.") {
			return urlSyntax(l)
		}
	case effect.Database:
		return entry.SQL, !wholeQuery.MatchString(l.key)
	case effect.ReadsFile, effect.WritesFile:
		// Below a directory that the model chooses too, there is nothing to lead out of.
		before := l.splice.before
		return entry.FilePath, strings.Contains(before, "/") && before != "/" && !strings.HasPrefix(before, argumentPart)
	}
	return 0, false
}

func urlSyntax(l label) (entry.Syntax, bool) {
	before, isLast := l.splice.before, strings.Trim(l.splice.after, unknownPart) == ""
	switch {
	case strings.Contains(before, "?") || strings.HasSuffix(before, "="):
		return entry.URLQuery, strings.HasSuffix(before, "=") || !isLast
	case wholeURL.MatchString(before), isLast && rootOnly.MatchString(before), wholeRoute.MatchString(l.key):
		return 0, false
	}
	return entry.URLPath, strings.Contains(before, "/")
}

func syntaxByText(l label) (entry.Syntax, bool) {
	before, after := l.splice.before, l.splice.after
	isQuoted := strings.HasPrefix(strings.TrimLeft(after, "%"), "'")
	switch {
	case sqlText.MatchString(before):
		return entry.SQL, isQuoted || !wholeQuery.MatchString(l.key)
	case isQuoted && comparison.MatchString(before):
		return entry.SQL, true
	case scriptText.MatchString(before):
		return entry.Script, !wholeCode.MatchString(l.key)
	}
	return 0, false
}

// judgeSplices records each splice in some values that is one into syntax, and that nothing has guarded.
func (r *run) judgeSplices(sink string, values []eval.Value, syntaxOf func(label) (entry.Syntax, bool)) {
	for _, l := range r.labelsIn(spliced, values...) {
		syntax, isOne := syntaxOf(l)
		if !isOne || l.inspected || r.isConfined(l.key) {
			continue
		}
		at := l.splice.at
		s := entry.Splice{Spot: r.locate(at.site, at.stack), Key: l.key, Syntax: syntax, Path: at.path(), Sink: sink, Operand: l.splice.operand}
		if !slices.ContainsFunc(r.found.Splices, func(other entry.Splice) bool { return other.Place == s.Place }) {
			r.found.Splices = append(r.found.Splices, s)
		}
	}
}

// isConfined reports whether something besides the handler may keep an argument to harmless values.
func (r *run) isConfined(key string) bool {
	if key == uriKey { // only a variable that spans slashes lets through a character that means anything
		return !slices.ContainsFunc(uri.Variables(r.tool.URITemplate), uri.Variable.SpansSlashes)
	}
	p := r.input.properties[key]
	if p == nil {
		return !r.input.closed // its schema may be among those that are not known
	}
	limits := func(schema *jsontree.Value) bool {
		return schema.Get("enum") != nil || schema.Get("pattern") != nil || schema.Get("const") != nil
	}
	mayBeLimited := limits(p.schema) || limits(p.schema.Get("items")) || !r.tool.Known("input_schema")
	return mayBeLimited && (r.tool.Validated || r.validates) || r.middleware.keys[key]
}

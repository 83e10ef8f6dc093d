package baseline

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/driver"
)

// This file reads the lines that releases e067247 and 87a7cf3 wrote. They hold a finding's file, level, message and check:
//
//	tools/search.go: warning: tool "search": field Query.Limit is never read, so ... (handler)
//
// Those messages can never change again, so the rule, the entry and the subject are taken from their words.
// Today's messages play no part. Nothing else in toolvet knows the old form.

// A releasedLine is what such a line says besides its rule and its entry.
type releasedLine struct {
	// dir is the directory of its file. pkg is the package of the faulty line, if the message says that this was elsewhere.
	dir, pkg string
	// subjects has each part of the entry that the message names. It is empty if the message is about the whole.
	subjects []string
}

var (
	releasedForm = regexp.MustCompile(`^(.+?): (error|warning|note): (.*) \((\w+)\)$`)
	// These match the parts of a message.
	entryLabel  = regexp.MustCompile(`^(?:\w+ "(?:[^"\\]|\\.)*"|(?:tool|agent|graph|prompt|resource|template|server) in [\w.]+|the server's completion)`)
	inHandlerOf = regexp.MustCompile(`in the handler of (\w+ "(?:[^"\\]|\\.)*")`)
	partLabel   = regexp.MustCompile(`^(?::| has the output) ((?:field|property|parameter|result) [^ ,]+)`)
	quoted      = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
	faultyPlace = regexp.MustCompile(` \(at (\S+)/[^/]+\.go\)$|; it is declared in (\S+)$`)
)

// parseReleased reads a line of a baseline in the given directory, and reports whether it has the old form.
func parseReleased(line Line, dir string) (Record, bool) {
	match := releasedForm.FindStringSubmatch(line.Text)
	if match == nil {
		return Record{}, false
	}
	file, message, check := match[1], match[3], match[4]
	level, _ := rule.ParseLevel(match[2])
	old := &releasedLine{dir: resolved(filepath.Join(dir, filepath.FromSlash(path.Dir(file))))}
	if place := faultyPlace.FindStringSubmatch(message); place != nil {
		old.pkg = place[1] + place[2]
	}
	label := entryLabel.FindString(message)
	rest := message[len(label):]
	if handler := inHandlerOf.FindStringSubmatch(message); handler != nil && label == "" {
		label = handler[1]
	}
	i := slices.IndexFunc(releasedWordings, func(w releasedWording) bool {
		// The messages of portability come from many tables, and its rules go by their levels.
		if w.words == byLevel {
			return w.rule.Check() == check && w.rule.Level == level
		}
		return w.rule.Check() == check && regexp.MustCompile(w.words).MatchString(quoted.ReplaceAllString(rest, `""`))
	})
	if i < 0 {
		return Record{}, false
	}
	wording := releasedWordings[i]
	old.subjects = wording.subjectsIn(rest)
	if wording.rule == rule.HintsMissing || wording.rule == rule.ProtocolJSONRPCError {
		label = "" // they stand for a whole package
	}
	return Record{Line: line, Rule: wording.rule, Entry: field(label), released: old}, true
}

func (l *releasedLine) isAbout(path, dir string) bool {
	if l.pkg != "" {
		return l.pkg == path
	}
	return l.dir == resolved(dir)
}

func (l *releasedLine) covers(f driver.Finding) bool {
	// A message that names no subject is not about a field or a property, but today's may have a subject of another kind.
	isSameSubject := slices.Contains(l.subjects, f.Subject) || l.subjects == nil && !partLabel.MatchString(": "+f.Subject)
	return isSameSubject && l.isAbout(f.Package, filepath.Dir(f.Position.Filename))
}

// A releasedWording gives the rule of the old messages that have some words.
type releasedWording struct {
	rule *rule.Rule
	// words is a regular expression. Quoted text has been emptied, so that a user's own words match nothing.
	words string
	// quotesSubject says that what the message quotes before its consequence is its subject.
	quotesSubject bool
}

// subjectsIn returns the subjects of a message from which the entry has been cut.
func (w releasedWording) subjectsIn(message string) (subjects []string) {
	if part := partLabel.FindStringSubmatch(message); part != nil {
		return part[1:]
	}
	if !w.quotesSubject {
		return nil
	}
	fault, _, _ := strings.Cut(message, ", so ")
	fault, _, _ = strings.Cut(fault, "; ")
	for _, name := range quoted.FindAllString(fault, -1) {
		subjects = append(subjects, name)
		// An argument that is not read was named in either way, and is a property now.
		if key, err := strconv.Unquote(name); err == nil && w.rule == rule.HandlerUnread {
			subjects = append(subjects, "property "+key)
		}
	}
	return subjects
}

const byLevel = "(any words, at the rule's level)"

// releasedWordings is searched in order. The last row of each check takes the rest of its messages.
var releasedWordings = []releasedWording{
	{rule.MarkerIgnore, `toolvet:ignore`, false},
	{rule.MarkerNoEffect, `is a comment, not a directive|whose methods decide its JSON`, false},
	{rule.MarkerInvalid, ``, false},
	{rule.SignatureFunction, `is generic|which nothing can call`, false},
	{rule.SignatureInput, `has no name for its argument|has input=`, false},
	{rule.SignatureResult, ``, false},
	{rule.DescriptionInvisible, `invisible character`, true},
	{rule.DescriptionPlaceholder, `placeholder`, true},
	{rule.DescriptionRepeated, `the same description`, false},
	{rule.DescriptionUnknownTool, `names the tool`, true},
	{rule.DescriptionNameOnly, `only repeats its name`, true},
	{rule.DescriptionNearMiss, `a description that names`, true},
	{rule.DescriptionMissing, ``, true},
	{rule.JSONGoRelease, `Go releases (read|combine)|Go 1\.2\d|has the json option`, false},
	{rule.JSONTooLarge, `past toolvet's limit`, false},
	{rule.JSONUnknownSchema, `toolvet cannot (follow|read)`, false},
	{rule.JSONLostValue, `as \{\}|always \{\}|to an unexported struct`, false},
	{rule.JSONDuration, `time\.Duration, which`, false},
	{rule.JSONUnsupported, ``, false},
	{rule.TagUndeclaredRequired, `not among its properties`, false},
	{rule.TagUnenforced, `in its validate tag`, false},
	{rule.TagComma, `has a comma in`, false},
	{rule.TagDialect, `has (a semicolon|keywords in|a jsonschema tag,|free text|a space before)`, false},
	{rule.TagUnread, `lone backslash|which nothing reads|does not read`, false},
	{rule.TagKeyword, ``, false},
	{rule.NameInvalid, `Bedrock refuse`, false},
	{rule.NameDuplicate, ``, false},
	{rule.SDKNilOutput, `is written as null`, false},
	{rule.SDKHeader, `x-mcp-header`, false},
	{rule.SDKOptional, `is described as`, false},
	{rule.SDKDefault, `required and defaulted`, false},
	{rule.SDKMismatch, `follow the schema fail|rejects its own result|dropped|validates first`, false},
	{rule.SDKRejectedSchema, `^ (has (no input schema|one \*|an \w+ schema|a raw|an input of type|both a built)|sets both)`, false},
	{rule.SDKRejectedType, ``, false},
	{rule.PortabilityBudget, `over the budget`, false},
	{rule.PortabilityTotal, `^this package and its imports`, false},
	{rule.PortabilityRefused, byLevel, false},
	{rule.PortabilityAltered, byLevel, false},
	{rule.PortabilityIgnored, byLevel, false},
	{rule.HandlerUnread, `is never read|never reads|value is ignored`, true},
	{rule.HandlerUndeclared, `does not declare|which no prompt or template has`, true},
	{rule.HandlerWrongType, `reads the argument "" as|asserts that|binds the argument`, true},
	{rule.HandlerPanic, `panics`, true},
	{rule.HandlerNumberFormat, `prints the argument`, true},
	{rule.HandlerOptionalNeeded, `fails without|fails on every call|decodes its raw arguments`, true},
	{rule.HandlerDefault, `gives the default`, true},
	{rule.HandlerSharedMap, `writes to a map`, false},
	{rule.HandlerEmptyOutput, `has struct\{\}`, false},
	{rule.HandlerErrorAsSuccess, `text of an error`, false},
	{rule.HandlerUnenforced, `served with a hole`, true},
	{rule.HandlerStructured, ``, false},
	{rule.ProtocolNoResult, `neither a result`, false},
	{rule.ProtocolDoubleBase64, `base64 twice`, false},
	{rule.ProtocolRole, `with the role`, true},
	{rule.ProtocolNoContents, `no contents`, false},
	{rule.ProtocolClientRequest, `sends the client a request`, false},
	{rule.ProtocolJSONRPCError, ``, false},
	{rule.InjectionURLPath, `into the path of a URL`, true},
	{rule.InjectionURLQuery, `into the query of a URL`, true},
	{rule.InjectionSQL, `into the text of a query`, true},
	{rule.InjectionShell, `into a shell command`, true},
	{rule.InjectionScript, `into a script`, true},
	{rule.InjectionFilePath, ``, true},
	{rule.ResourceScheme, `has no scheme`, false},
	{rule.ResourceDuplicate, `overwrites`, false},
	{rule.ResourceQuery, `matches no URI with a query`, false},
	{rule.ResourceLink, `has its interface at`, false},
	{rule.ResourceSyntax, `does not parse|in a fixed URI`, false},
	{rule.ResourceHidden, ``, true},
	{rule.StdioPrint, ``, false},
	{rule.HintsContradict, `both read-only and destructive`, false},
	{rule.HintsName, `its name starts with`, false},
	{rule.HintsMissing, `is named like a read`, false},
	{rule.HintsWrites, ``, false},
	{rule.GraphEdge, `unknown node|leaves the end`, true},
	{rule.GraphPath, `has no way|cannot reach`, true},
	{rule.GraphTypes, ``, true},
	{rule.Unused, ``, false},
	{rule.GeneratedSchema, `has another \w+ than`, false},
	{rule.GeneratedBinding, ``, false},
	{rule.Gap, ``, false},
}

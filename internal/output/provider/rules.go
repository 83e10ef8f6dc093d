// Package provider holds what each model provider accepts. One table drives
// both the portability check and the export formats, so they cannot disagree.
//
// Where providers' documents disagree or are silent, the table takes the stricter reading.
package provider

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/support/spell"
	"github.com/toolvet/toolvet/manifest"
)

// Rules are the demands of one provider.
type Rules struct {
	// Name is the provider's name in messages.
	Name string

	toolNames, keys naming
	rootKeysOnly    bool // keys applies to the root's properties alone
	keysAdvisory    bool // keys is stated, but not known to be enforced
	maxTools        int
	safeTools       int      // past this many, and up to maxTools, it may refuse
	maxDescription  int      // advisory
	maxDepth        int      // of objects and arrays
	notAtRoot       []string // keywords
	endlessCycles   bool     // it refuses a cycle of required properties
	strict          *strict
	client          *client // nil for a provider's API
}

type naming struct {
	pattern *regexp.Regexp
	length  int // apart from the pattern, since a counted repeat is slow to compile
	rule    string
	// safeLength, if not 0, is the length past which a name may be refused after all.
	safeLength int
}

func (n naming) allows(name string) bool {
	return n.pattern == nil || len(name) <= n.length && n.pattern.MatchString(name)
}

// strict is a mode in which the provider compiles the schema into a grammar.
type strict struct {
	keywords, formats []string
	// refused lists the keywords that it is known to answer with an error, where it does not support them or their values.
	refused     []string
	allRequired bool // optional properties must be required and nullable
	recursion   bool
	refWrapper  string         // the keyword that holds a $ref which has other keywords beside it
	maxMinItems int            // 0 if there is no limit
	badPattern  *regexp.Regexp // matches the patterns that it refuses

	// Limits on one schema.
	maxProperties, maxCharacters, maxEnumValues int
	// Limits on all the tools of a request.
	maxOptional, maxUnions int
}

var (
	plainName   = naming{regexp.MustCompile(`^[A-Za-z0-9_-]+$`), 64, "1 to 64 letters, digits, _ and -", 0}
	claudeKey   = naming{regexp.MustCompile(`^[A-Za-z0-9_.-]+$`), 64, "1 to 64 letters, digits, _, . and -", 0}
	combinators = []string{"oneOf", "anyOf", "allOf"}
	structure   = []string{"type", "title", "description", "properties", "required", "additionalProperties", "items", "enum", "const", "anyOf", "$ref", "$defs", "definitions", "pattern", "format"}
	formats     = []string{"date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"}

	neverStrict = []string{"format", "uniqueItems", "contains", "minProperties", "maxProperties", "propertyNames", "not", "if",
		"dependentRequired", "dependentSchemas"}

	claudeStrict = &strict{
		keywords: slices.Concat(structure, []string{"default", "minItems"}),
		formats:  slices.Concat(formats, []string{"uri"}),
		refused: slices.Concat(neverStrict, []string{
			"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength", "minItems", "maxItems",
			"anyOf", "pattern", "enum",
		}),
		refWrapper:  "allOf",
		maxMinItems: 1,
		badPattern:  regexp.MustCompile(`\(\?<?[=!]|\\[1-9bB]|\{[0-9]*,?[0-9]{3,}\}`),
		maxOptional: 24, maxUnions: 16,
	}
)

// The providers.
var (
	// Common is what the common MCP clients need, whatever the model.
	Common = &Rules{Name: "common MCP clients"}
	MCP    = &Rules{
		Name:      "MCP",
		toolNames: naming{regexp.MustCompile(`^[A-Za-z0-9_.-]+$`), 128, "1 to 128 letters, digits, _, . and -", 0},
	}
	OpenAI = &Rules{
		Name: "OpenAI", toolNames: plainName, maxTools: 128, maxDescription: 1024,
		notAtRoot: slices.Concat(combinators, []string{"enum", "not"}),
	}
	OpenAIStrict = OpenAI.with("OpenAI's strict mode", 128, 10, &strict{
		keywords: slices.Concat(structure, []string{"multipleOf", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "minItems", "maxItems"}),
		formats:  formats, refused: neverStrict,
		allRequired: true, recursion: true, refWrapper: "anyOf",
		maxProperties: 5000, maxCharacters: 120_000, maxEnumValues: 1000,
	})
	Anthropic       = &Rules{Name: "Anthropic", toolNames: plainName, keys: claudeKey, rootKeysOnly: true, notAtRoot: combinators}
	AnthropicStrict = Anthropic.with("Anthropic's strict mode", 20, 0, claudeStrict)
	Gemini          = &Rules{
		Name:      "Gemini",
		toolNames: naming{regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_.-]*$`), 128, "a letter or _, then up to 63 letters, digits, _, . and -", 64},
		keys:      naming{regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`), 64, "a letter or _, then up to 63 letters, digits and _", 0},

		keysAdvisory: true, maxTools: 512, safeTools: 128, maxDepth: 32, endlessCycles: true,
	}
	Conversimple = &Rules{Name: "Conversimple"}
	// Bedrock's rules depend on the model. Claude's are the ones that are known.
	Bedrock       = Anthropic.with("Bedrock", 0, 0, nil)
	BedrockStrict = Anthropic.with("Bedrock's strict mode", 20, 0, claudeStrict)
)

func (r Rules) with(name string, maxTools, maxDepth int, s *strict) *Rules {
	r.Name, r.maxTools, r.maxDepth, r.strict = name, maxTools, maxDepth, s
	return &r
}

var targets = []struct {
	name  string
	rules *Rules
}{
	{"mcp", MCP}, {"openai", OpenAI}, {"openai-strict", OpenAIStrict}, {"anthropic", Anthropic}, {"anthropic-strict", AnthropicStrict},
	{"gemini", Gemini}, {"bedrock", Bedrock}, {"bedrock-strict", BedrockStrict},
	{"claude-code", claudeCode}, {"codex", codex}, {"cursor", cursor}, {"vscode", vsCode}, {"gemini-cli", geminiCLI}, {"gemini-legacy", geminiLegacy},
	{"claude-directory", claudeDirectory}, {"openai-apps", openAIApps},
}

// TargetNames returns the values of the -target flag.
func TargetNames() (names []string) {
	for _, target := range targets {
		names = append(names, target.name)
	}
	return names
}

// Targets returns the rules of the named targets.
func Targets(names []string) ([]*Rules, error) {
	var list []*Rules
	for _, name := range names {
		name = strings.TrimSpace(name)
		i := slices.Index(TargetNames(), name)
		if i < 0 {
			return nil, fmt.Errorf("unknown target %q%s", name, spell.Hint(name, TargetNames(), "; use one of "+strings.Join(TargetNames(), ", ")))
		}
		if !slices.Contains(list, targets[i].rules) {
			list = append(list, targets[i].rules)
		}
	}
	return list, nil
}

// CommonName reports whether OpenAI, Anthropic and Bedrock take a tool's name, and states their rule.
func CommonName(name string) (ok bool, rule string) {
	return plainName.allows(name), plainName.rule
}

// Strict reports whether the rules are those of a strict mode.
func (r *Rules) Strict() bool { return r.strict != nil }

// IsClient reports whether the rules are those of an MCP client or directory, which takes a tool as its server lists it.
func (r *Rules) IsClient() bool { return r.client != nil }

// strictModes has the strict mode of each framework that sends to one provider's API.
var strictModes = map[string]*Rules{
	"openai-go": OpenAIStrict, "go-openai": OpenAIStrict, "langchaingo": OpenAIStrict, "openai-json": OpenAIStrict,
	"anthropic": AnthropicStrict, "anthropic-json": AnthropicStrict, "bedrock": BedrockStrict,
}

// StrictFor returns the rules that a tool asks for by saying that it is strict, or nil if it does not, or its provider is not known.
func StrictFor(e *manifest.Entry) *Rules {
	if !e.Strict {
		return nil
	}
	return strictModes[e.Source.Framework]
}

package provider

import (
	"regexp"
	"strings"
)

// This file is the table of what MCP clients and directories do to a tool. view.go has the code of its rules.

// A client takes the tools that a server lists, and hands them to a model.
type client struct {
	// fullName returns the name that the model sees, before any rule shortens it. It is nil if that is the tool's own.
	fullName func(server, tool string) string
	// collides says that two tools may end with one name.
	collides bool
	rules    []clientRule
}

// A clientRule is one thing that a client does. Clients change, so each says where and when it was read.
type clientRule struct {
	source, date string
	// reported says that the source is second-hand, which lowers an error to a warning.
	reported bool

	// maxInstructions is the length at which it cuts a server's instructions.
	maxInstructions int
	// One of maxInstructions, apply and maxTools is set.
	apply    func(*Tool)
	maxTools int
	// groups says that it takes more tools than that, and hides some behind a tool that opens their group.
	groups bool
}

func (rule clientRule) severity(usual Severity) Severity {
	if rule.reported && usual == Refused {
		return Advisory
	}
	return usual
}

func newClient(name string, c client) *Rules { return &Rules{Name: name, client: &c} }

// underscored returns a function that puts _ for each match of a pattern.
func underscored(pattern string) func(string) string {
	unsafe := regexp.MustCompile(pattern)
	return func(name string) string { return unsafe.ReplaceAllString(name, "_") }
}

var (
	claudeName       = underscored(`[^A-Za-z0-9_-]`)
	codexName        = underscored(`[^A-Za-z0-9_]`)
	geminiName       = underscored(`[^A-Za-z0-9_.:-]`)
	vsCodeServerName = underscored(`[^a-z0-9_.-]+|\.`)
)

const claudeCodeManual = "code.claude.com/docs/en/mcp, as quoted by others"

var (
	claudeCode = newClient("Claude Code", client{
		fullName: func(server, tool string) string { return claudeName("mcp__" + server + "__" + tool) },
		rules: []clientRule{
			{source: "anthropics/claude-code, CHANGELOG.md, 2.1.296", date: "2026-12", apply: cutsDescription(4096)},
			{source: "anthropics/claude-code, CHANGELOG.md, 2.1.296", date: "2026-12", maxInstructions: 4096},
			{source: claudeCodeManual, date: "2026-12", reported: true, apply: dropsLongName(128)},
			{source: claudeCodeManual, date: "2026-12", reported: true, apply: dropsForRootKey(claudeKey)},
			{source: claudeCodeManual, date: "2026-12", reported: true, apply: dropsOlderDrafts},
		},
	})
	codex = newClient("Codex", client{
		fullName: func(server, tool string) string { return codexName("mcp__" + server + "__" + tool) },
		rules: []clientRule{
			{source: "openai/codex, codex-rs/codex-mcp/src/tools.rs", date: "2026-12", apply: shortensName(128, func(name string) string {
				const hash = "_############" // of the server's identity, which only the client knows
				return name[:128-len(hash)] + hash
			})},
			{source: "openai/codex, codex-rs/tools/src/json_schema/types.rs", date: "2026-12", apply: keepsOnly(
				"$ref", "type", "description", "enum", "items", "minItems", "properties", "required", "additionalProperties",
				"anyOf", "oneOf", "allOf", "$defs", "definitions")},
			{source: "openai/codex, codex-rs/tools/src/json_schema/compaction.rs", date: "2026-12", apply: compacts(5000, 3)},
		},
	})
	geminiCLI = newClient("Gemini CLI", client{
		fullName: func(server, tool string) string {
			return geminiName("mcp_" + strings.TrimPrefix(server+"_"+tool, "mcp_"))
		},
		collides: true,
		rules: []clientRule{
			{source: "google-gemini/gemini-cli, packages/core/src/tools/mcp-tool.ts", date: "2026-12", apply: shortensName(63, func(name string) string {
				return name[:30] + "..." + name[len(name)-30:]
			})},
		},
	})
	vsCode = newClient("VS Code", client{
		fullName: func(server, tool string) string {
			const room = 18 - len("mcp__")
			server = vsCodeServerName(strings.ToLower(server))
			return "mcp_" + server[:min(len(server), room)] + "_" + claudeName(tool)
		},
		collides: true,
		rules: []clientRule{
			{source: "microsoft/vscode, mcpTypes.ts", date: "2026-12", apply: shortensName(64, func(name string) string { return name[:64] })},
			{source: "microsoft/vscode-copilot-chat, toolGrouping.ts", date: "2026-12", maxTools: 128, groups: true},
			{source: "microsoft/vscode-copilot-chat, toolSchemaNormalizer.ts", date: "2026-12", apply: deletesAtRoot("oneOf", "anyOf", "allOf", "not", "if", "then", "else")},
			{source: "microsoft/vscode-copilot-chat, toolSchemaNormalizer.ts", date: "2026-12", apply: mayCutPropertyDescriptions(1024)},
		},
	})
	cursor = newClient("Cursor", client{
		rules: []clientRule{
			{source: "awslabs/mcp, issue 1283", date: "2026-12", reported: true, apply: dropsWithServer(60)},
			{source: "Snowflake-Labs/mcp, issue 77", date: "2026-12", reported: true, maxTools: 80},
		},
	})
	geminiLegacy = newClient("Gemini's parameters field", client{
		rules: []clientRule{{source: "google.golang.org/genai, type Schema", date: "2026-12", apply: needsOneType}},
	})
	claudeDirectory = newClient("Anthropic's directory", client{
		rules: []clientRule{
			{source: "Anthropic's review criteria for connectors", date: "2026-12", apply: needsTitle},
			{source: "Anthropic's review criteria for connectors", date: "2026-12", apply: needsEitherHint},
			{source: "Anthropic's review criteria for connectors", date: "2026-12", apply: dropsLongName(64)},
		},
	})
	openAIApps = newClient("OpenAI's directory", client{
		rules: []clientRule{
			{source: "openai/plugins, guidance for submissions", date: "2026-12", apply: needsThreeHints},
			{source: "openai/plugins, guidance for submissions", date: "2026-12", apply: wantsOutputSchema},
		},
	})
)

// Prefixes reports whether a client puts the server's name before a tool's.
func (r *Rules) Prefixes() bool { return r.client != nil && r.client.fullName != nil }

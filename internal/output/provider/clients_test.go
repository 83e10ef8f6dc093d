package provider

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toolvet/toolvet/manifest"
)

func served(name, description, input string) *manifest.Entry {
	return &manifest.Entry{Name: name, Description: description, InputSchema: []byte(input), Source: manifest.Source{Framework: "go-sdk"}}
}

func TestEachRuleHasASource(t *testing.T) {
	for _, target := range targets {
		if !target.rules.IsClient() {
			continue
		}
		for i, rule := range target.rules.client.rules {
			if rule.source == "" || rule.date == "" || (rule.apply == nil) == (rule.maxTools+rule.maxInstructions == 0) {
				t.Errorf("%s: rule %d is incomplete", target.name, i)
			}
		}
	}
}

// TestLimits tries each limit at its last good value, and one past it.
func TestLimits(t *testing.T) {
	const object = `{"type":"object"}`
	named := func(n int) *manifest.Entry { return served(strings.Repeat("n", n), "", object) }
	described := func(n int) *manifest.Entry { return served("t", strings.Repeat("é", n), object) }
	property := func(n int) *manifest.Entry {
		return served("t", "", `{"type":"object","properties":{"a":{"title":"is not counted","description":"`+strings.Repeat("d", n)+`"}}}`)
	}
	for _, c := range []struct {
		rules *Rules
		tool  func(int) *manifest.Entry
		last  int
	}{
		{claudeCode, described, 4096}, {claudeCode, named, 128 - len("mcp__my_long_server_name__")},
		{codex, named, 128 - len("mcp__my_long_server_name__")}, {codex, property, 5000 - len(`{"type":"object","properties":{"a":{"description":""}}}`)},
		{geminiCLI, named, 63 - len("mcp_my_long_server_name_")},
		{vsCode, named, 64 - 18}, {vsCode, property, 1024},
		{cursor, named, 59 - len("my long server name")},
	} {
		within, past := c.rules.View(c.tool(c.last), "my long server name"), c.rules.View(c.tool(c.last+1), "my long server name")
		if len(within.Violations) != 0 || len(past.Violations) != 1 {
			t.Errorf("%s at %d: got %v, and then %v", c.rules.Name, c.last, within.Violations, past.Violations)
		}
	}
}

func TestCodexView(t *testing.T) {
	tool := codex.View(served("get-it", "Gets it.", `{"type":"object","properties":{
		"n":{"type":"integer","description":"from 1 up","minimum":1,"maximum":10},"kind":{"const":"a"}}}`), "shop")
	const want = `{"name":"mcp__shop__get_it","description":"Gets it.","inputSchema":{"type":"object","properties":{"n":{"type":"integer","description":"from 1 up"},"kind":{"enum":["a"]}}}}`
	if got := tool.ForModel().String(); got != want {
		t.Errorf("got %s", got)
	}
	if got := fmt.Sprint(tool.Violations); len(tool.Violations) != 1 || !strings.Contains(got, "n, which has maximum, which Codex drops") {
		t.Errorf("got %s", got)
	}
}

func TestCollisions(t *testing.T) {
	var tools []*Tool
	for _, middle := range []string{"create", "delete"} {
		tools = append(tools, geminiCLI.View(served(strings.Repeat("a", 30)+middle+strings.Repeat("z", 30), "", `{"type":"object"}`), "s"))
	}
	if got := geminiCLI.CheckSet(tools); len(got) != 1 || !strings.Contains(got[0].Text, "so one is lost") {
		t.Errorf("got %v", got)
	}
}

func TestClaudeCodeDrops(t *testing.T) {
	const tuple = `"properties":{"at":{"type":"array","items":[{"type":"number"}]}}}`
	for schema, want := range map[string]int{
		`{"type":"object","properties":{"$filter":{"type":"string"}}}`:                      1,
		`{"type":"object","properties":{"a":{"properties":{"$filter":{"type":"string"}}}}}`: 0,
		`{"$schema":"http://json-schema.org/draft-07/schema#","type":"object",` + tuple:     1,
	} {
		if got := claudeCode.View(served("t", "", schema), "s").Violations; len(got) != want {
			t.Errorf("%s: got %v", schema, got)
		}
	}
}

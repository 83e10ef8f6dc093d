//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// An axis is one way in which a single package can grow.
type axis struct {
	name     string
	size     int // the smaller of the two; the other is ten times that
	source   func(n int) string
	commands []string
}

// repeat joins n copies of a line, whose arguments are its index and the next one's, and another that is far from both.
func repeat(n int, line string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, line+"\n", i, (i+1)%n, (7*i+3)%n)
	}
	return b.String()
}

const marked = "\n// Tool is a tool.\n//\n//toolvet:tool\nfunc Tool(in T0) any { return in }\n"

const registering = "import (\n\"github.com/mark3labs/mcp-go/mcp\"\n\"github.com/mark3labs/mcp-go/server\"\n)\n"

var axes = []axis{
	{"fields of one struct", 2000, func(n int) string {
		return "type T0 struct {\n" + repeat(n, "F%[1]d string // field %[1]d") + "}\n" + marked
	}, []string{"export", "check", "diff"}},
	{"enum values", 2000, func(n int) string {
		return "type E string\nconst (\n" + repeat(n, `E%[1]d E = "e%[1]d"`) + ")\ntype T0 struct {\nE E // a value\n}\n" + marked
	}, []string{"export", "check", "diff"}},
	{"marked tools in one package", 1000, func(n int) string {
		return repeat(n, "// Tool%[1]d looks things up.\n//\n//toolvet:tool\nfunc Tool%[1]d(\nq string, // what to find\n) string { return q }\n")
	}, []string{"export", "check"}},
	{"required properties of one tool", 500, func(n int) string {
		return registering + "func Register(s *server.MCPServer) {\ns.AddTool(mcp.NewTool(\"t\",\n" + repeat(n, `mcp.WithString("p%[1]d", mcp.Required(), mcp.Description("a text")),`) + "), nil)\n}\n"
	}, []string{"check"}},
	{"misspelt graph nodes", 300, func(n int) string {
		agents := repeat(n, "// Agent%[1]d acts.\n//\n//toolvet:agent name=agent_%[1]d\nfunc Agent%[1]d() {}\n")
		return agents + "// Flow is a graph.\n//\n//toolvet:graph\n" + repeat(n, "//toolvet:edge agnet_%[1]d agnet_%[2]d") + "func Flow() {}\n"
	}, []string{"check"}},
	{"mutually recursive types", 20, func(n int) string {
		return repeat(n, "type T%[1]d struct {\nA *T%[2]d // one\nB *T%[3]d // another\n}") + marked
	}, []string{"check -target anthropic-strict", "export -format anthropic -strict"}},
}

func measureAxes(temp, toolvet string) error {
	for i, a := range axes {
		for _, command := range a.commands {
			var contenders []contender
			for _, n := range []int{a.size, 10 * a.size} {
				dir := filepath.Join(temp, fmt.Sprint("axis", i, "-", n))
				if err := writeAxis(dir, toolvet, a, n); err != nil {
					return err
				}
				args := slices.Concat([]string{toolvet}, strings.Fields(command))
				if command == "diff" {
					args = append(args, "old.json", "new.json")
				}
				contenders = append(contenders, contender{fmt.Sprint(n), dir, args})
			}
			if err := compare(a.name+": toolvet "+command, contenders, nil); err != nil {
				return err
			}
		}
	}
	return nil
}

// writeAxis writes a module of one file. For diff it also writes its document, and that of one that is a little smaller.
func writeAxis(dir, toolvet string, a axis, n int) error {
	if err := writeModule(dir); err != nil {
		return err
	}
	for i, document := range []string{"old.json", "new.json"} {
		if err := os.WriteFile(filepath.Join(dir, "axis.go"), []byte("package axis\n\n"+a.source(n-1+i)), 0o644); err != nil {
			return err
		}
		if slices.Contains(a.commands, "diff") {
			if out, err := exec.Command(toolvet, "export", "-C", dir, "-o", document).CombinedOutput(); err != nil {
				return fmt.Errorf("%w: %s", err, out)
			}
		}
	}
	return nil
}

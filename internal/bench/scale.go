//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const toolsPerPackage = 20

const toolSource = `
// Query%[1]d is a query.
type Query%[1]d struct {
	Text  string   ` + "`json:\"text\"`" + ` // what to look for
	Limit int      ` + "`json:\"limit\" jsonschema:\"default=10,maximum=50\"`" + ` // how many to return
	Tags  []string ` + "`json:\"tags,omitempty\"`" + ` // which tags to keep
}

// Tool%[1]d looks things up.
//
//toolvet:tool
func Tool%[1]d(q Query%[1]d) (Page, error) { return Page{}, nil }
`

func measureScale(temp, toolvet string) error {
	for _, command := range []string{"export", "check"} {
		var contenders []contender
		for _, packages := range []int{50, 500} {
			dir := filepath.Join(temp, fmt.Sprint("chain", packages))
			if err := writeChain(dir, packages); err != nil {
				return err
			}
			contenders = append(contenders, contender{fmt.Sprintf("%d tools", packages*toolsPerPackage), dir, []string{toolvet, command, "./..."}})
		}
		if err := compare("toolvet "+command, contenders, nil); err != nil {
			return err
		}
	}
	var contenders []contender
	for _, packages := range []int{20, 200} {
		dir := filepath.Join(temp, fmt.Sprint("registering", packages))
		if err := writeRegisteringChain(dir, packages); err != nil {
			return err
		}
		contenders = append(contenders, contender{fmt.Sprint(packages), dir, []string{toolvet, "./..."}})
	}
	if err := compare("a chain of packages that register tools: toolvet check", contenders, nil); err != nil {
		return err
	}
	return measureAxes(temp, toolvet)
}

// writeModule starts a module named example.com/suite, which may import what the fixtures do.
func writeModule(dir string) error {
	for _, name := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile(filepath.Join("testdata", "suite", name))
		if err == nil {
			err = writeFile(filepath.Join(dir, name), string(text))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func writeFile(name, text string) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	return os.WriteFile(name, []byte(text), 0o644)
}

// writeRegisteringChain writes a module in which each package registers its tools, and then those of the one before. The last is a command.
func writeRegisteringChain(dir string, packages int) error {
	for p := range packages {
		name, before, call := fmt.Sprint("p", p), "", ""
		if p > 0 {
			before, call = fmt.Sprintf("import \"example.com/suite/p%d\"\n", p-1), fmt.Sprintf("p%d.Register(s)\n", p-1)
		}
		tools := repeat(toolsPerPackage, `s.AddTool(mcp.NewTool("`+name+`_%[1]d", mcp.WithDescription("Looks things up.")), nil)`)
		text := before + registering + "func Register(s *server.MCPServer) {\n" + tools + call + "}\n"
		if p == packages-1 {
			name, text = "main", text+`func main() { s := server.NewMCPServer("s", "1"); Register(s); server.ServeStdio(s) }`
		}
		if err := writeFile(filepath.Join(dir, fmt.Sprint("p", p), "tools.go"), "package "+name+"\n"+text); err != nil {
			return err
		}
	}
	return writeModule(dir)
}

// writeChain writes a module in which each package imports the one before.
func writeChain(dir string, packages int) error {
	for p := range packages {
		var src strings.Builder
		fmt.Fprintf(&src, "package p%d\n\n", p)
		if p > 0 {
			fmt.Fprintf(&src, "import \"example.com/suite/p%d\"\n\ntype Item = p%[1]d.Item\n", p-1)
		} else {
			src.WriteString("// Item is one result.\ntype Item struct {\n\tTitle string // its title\n}\n")
		}
		src.WriteString("\n// Page is a page of results.\ntype Page struct {\n\tItems []Item\n}\n")
		for t := range toolsPerPackage {
			fmt.Fprintf(&src, toolSource, p*toolsPerPackage+t)
		}
		if err := writeFile(filepath.Join(dir, fmt.Sprint("p", p), "tools.go"), src.String()); err != nil {
			return err
		}
	}
	return writeModule(dir)
}

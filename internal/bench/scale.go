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
	return measureAxes(temp, toolvet)
}

// writeChain writes a module in which each package imports the one before.
func writeChain(dir string, packages int) error {
	for p := range packages {
		var src strings.Builder
		fmt.Fprintf(&src, "package p%d\n\n", p)
		if p > 0 {
			fmt.Fprintf(&src, "import \"example.com/chain/p%d\"\n\ntype Item = p%[1]d.Item\n", p-1)
		} else {
			src.WriteString("// Item is one result.\ntype Item struct {\n\tTitle string // its title\n}\n")
		}
		src.WriteString("\n// Page is a page of results.\ntype Page struct {\n\tItems []Item\n}\n")
		for t := range toolsPerPackage {
			fmt.Fprintf(&src, toolSource, p*toolsPerPackage+t)
		}
		pkg := filepath.Join(dir, fmt.Sprint("p", p))
		if err := os.MkdirAll(pkg, 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(pkg, "tools.go"), []byte(src.String()), 0o644); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module example.com/chain\n\ngo 1.26\n"), 0o644)
}

package load

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/toolvet/toolvet/internal/gosrc/genfile"
)

var listNoise = regexp.MustCompile(`(?s)^.*?stderr: `)

func goCommandError(err error) error {
	return fmt.Errorf("the go command failed: %s", strings.TrimSpace(listNoise.ReplaceAllString(err.Error(), "")))
}

var missingDependency = regexp.MustCompile(`no required module|missing go.sum|cannot find module|module lookup disabled|go mod vendor|go mod tidy|go mod download|reading http|dial tcp`)

// listErrors returns what the go command found wrong with the packages or their dependencies.
func listErrors(roots []*packages.Package, cfg Config) error {
	var lines []string
	remedy := "correct that, and try again"
	for p := range packages.Postorder(roots) {
		for _, err := range p.Errors {
			if cfg.Forgive != nil && strings.Contains(err.Pos, genfile.Name) {
				continue
			}
			line, _, _ := strings.Cut(err.Msg, "; to add")
			switch {
			case missingDependency.MatchString(err.Msg):
				remedy = "a dependency is missing; run go mod tidy, or go mod download"
			case strings.Contains(err.Msg, "import cycle"):
				remedy = "remove one of those imports; go build shows the same error"
			case isAboutGenerated(err):
				remedy = genfile.Name + " is out of date; run toolvet gen"
			case err.Pos == "" && slices.Contains(roots, p):
				remedy = "check the pattern, and any -tags"
			}
			if err.Pos != "" {
				line = Relative(err.Pos, cfg.Dir) + ": " + line
			}
			lines = append(lines, strings.Join(strings.Fields(line), " "))
		}
	}
	return summarize("the packages do not load", lines, remedy)
}

// A SourceError says that the packages have errors that go build would show too.
type SourceError struct{ error }

// summarize makes one short error of many lines, or returns nil if there are none.
func summarize(heading string, lines []string, remedy string) error {
	const shown = 5
	lines = slices.Compact(lines)
	if len(lines) > shown {
		lines = append(lines[:shown], fmt.Sprintf("and %d more", len(lines)-shown))
	}
	if len(lines) == 0 {
		return nil
	}
	return SourceError{fmt.Errorf("%s:\n\t%s\n%s", heading, strings.Join(lines, "\n\t"), remedy)}
}

// sourceErrors returns the syntax and type errors of the first packages that have any.
func (l *loader) sourceErrors() error {
	var lines []string
	remedy := genfile.Name + " is out of date; run toolvet gen"
	for _, n := range l.nodes {
		if slices.ContainsFunc(n.imports, func(dep *node) bool { return dep.broken }) {
			n.broken = true // its own errors may only be echoes
			continue
		}
		slices.SortStableFunc(n.errors, func(a, b sourceError) int {
			return cmp.Or(cmp.Compare(a.position.Filename, b.position.Filename), cmp.Compare(a.position.Offset, b.position.Offset))
		})
		for _, err := range n.errors {
			if filepath.Base(err.position.Filename) != genfile.Name {
				remedy = "correct that first; go build shows the same errors"
			}
			err.position.Filename = Relative(err.position.Filename, l.Dir)
			lines, n.broken = append(lines, err.position.String()+": "+err.message), true
		}
	}
	return summarize("the source does not compile", lines, remedy)
}

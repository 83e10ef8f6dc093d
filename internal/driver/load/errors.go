package load

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

type goEnv struct {
	GOVERSION, GOMOD, GOWORK, GOARCH string
}

// readEnv asks the go command about itself, and fails if nothing could be loaded with it.
func readEnv(ctx context.Context, cfg Config) (goEnv, error) {
	var env goEnv
	if cfg.Dir != "" {
		if _, err := os.Stat(cfg.Dir); err != nil {
			return env, fmt.Errorf("cannot work in %s: %w", cfg.Dir, errors.Unwrap(err))
		}
	}
	cmd := exec.CommandContext(ctx, "go", "env", "-json", "GOVERSION", "GOMOD", "GOWORK", "GOARCH")
	cmd.Dir, cmd.Env = cfg.Dir, cfg.Env
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return env, fmt.Errorf("the go command failed: %s", bytes.TrimSpace(exit.Stderr))
	} else if err != nil {
		return env, fmt.Errorf("cannot run the go command: %w; install Go, and put it on PATH", err)
	}
	if err := json.Unmarshal(out, &env); err != nil {
		return env, fmt.Errorf("reading the output of go env: %w", err)
	}
	if (env.GOMOD == "" || env.GOMOD == os.DevNull) && (env.GOWORK == "" || env.GOWORK == "off") {
		dir, _ := filepath.Abs(cfg.Dir)
		return env, fmt.Errorf("there is no go.mod in %s or above it; run toolvet inside a module, or create one with go mod init", dir)
	}
	return env, CheckToolchain(env.GOVERSION)
}

var goRelease = regexp.MustCompile(`go1\.[0-9]+`)

// CheckToolchain fails if this program is too old to read the standard library of the given Go version.
func CheckToolchain(toolchain string) error {
	theirs, ours := goRelease.FindString(toolchain), goRelease.FindString(runtime.Version())
	if ours != "" && version.Compare(theirs, ours) > 0 {
		return fmt.Errorf("this toolvet was built with %s and cannot read the standard library of %s; install it again with %[2]s, or run it as go tool toolvet", ours, theirs)
	}
	return nil
}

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
			if cfg.Forgive != nil && strings.Contains(err.Pos, Generated) {
				continue
			}
			line, _, _ := strings.Cut(err.Msg, "; to add")
			if missingDependency.MatchString(err.Msg) {
				remedy = "a dependency is missing; run go mod tidy, or go mod download"
			} else if err.Pos == "" && slices.Contains(roots, p) {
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

// summarize makes one short error of many lines, or returns nil if there are none.
func summarize(heading string, lines []string, remedy string) error {
	const shown = 5
	if lines = slices.Compact(lines); len(lines) > shown {
		lines = append(lines[:shown], fmt.Sprintf("and %d more", len(lines)-shown))
	}
	if len(lines) == 0 {
		return nil
	}
	return fmt.Errorf("%s:\n\t%s\n%s", heading, strings.Join(lines, "\n\t"), remedy)
}

// sourceErrors returns the syntax and type errors of the first packages that have any.
func (l *loader) sourceErrors() error {
	var lines []string
	remedy := Generated + " is out of date; run toolvet gen"
	for _, n := range l.nodes {
		if slices.ContainsFunc(n.imports, func(dep *node) bool { return dep.broken }) {
			n.broken = true // its own errors may only be echoes
			continue
		}
		slices.SortStableFunc(n.errors, func(a, b sourceError) int {
			return cmp.Or(cmp.Compare(a.position.Filename, b.position.Filename), cmp.Compare(a.position.Offset, b.position.Offset))
		})
		for _, err := range n.errors {
			if filepath.Base(err.position.Filename) != Generated {
				remedy = "correct that first; go build shows the same errors"
			}
			err.position.Filename = Relative(err.position.Filename, l.Dir)
			lines, n.broken = append(lines, err.position.String()+": "+err.message), true
		}
	}
	return summarize("the source does not compile", lines, remedy)
}

// Package settings reads .toolvet.yaml, which has a module's defaults for check and for the language server.
package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/driver"
	"github.com/toolvet/toolvet/internal/driver/checklist"
	"github.com/toolvet/toolvet/internal/driver/load"
	"github.com/toolvet/toolvet/internal/support/spell"
)

// Name is that of the file, which is beside go.mod. One beside go.work serves the modules that have none.
const Name = ".toolvet.yaml"

// Never is the value of fail-on under which nothing fails.
const Never = "none"

// Settings are the keys of the file.
type Settings struct {
	checklist.Options

	Disable []string
	// Baseline is the name of a file, made absolute.
	Baseline string
	FailOn   string
	Budget   int
}

// ModuleRoot returns the nearest directory with a go.mod, from dir upwards, or "".
func ModuleRoot(dir string) string { return nearest(dir, "go.mod") }

// nearest returns the first directory, from dir upwards, that has a file of the given name, or "".
func nearest(dir, name string) string {
	dir, err := filepath.Abs(dir)
	for err == nil {
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil && !info.IsDir() {
			return dir
		}
		if filepath.Dir(dir) == dir {
			break
		}
		dir = filepath.Dir(dir)
	}
	return ""
}

// Read returns the settings of the module that holds a directory. With no file, they are all zero.
// Its errors name the file relative to workDir.
func Read(dir, workDir string) (Settings, error) {
	for _, home := range homes(dir) {
		name := filepath.Join(home, Name)
		data, err := os.ReadFile(name)
		if errors.Is(err, fs.ErrNotExist) {
			if err := misnamed(home); err != nil {
				return Settings{}, err
			}
			continue
		}
		var s Settings
		if err == nil {
			err = s.parse(data)
		}
		if err != nil {
			return Settings{}, fmt.Errorf("%s: %w", load.Relative(name, workDir), err)
		}
		if s.Baseline != "" && !filepath.IsAbs(s.Baseline) {
			s.Baseline = filepath.Join(home, filepath.FromSlash(s.Baseline))
		}
		return s, nil
	}
	return Settings{}, nil
}

// homes returns the directories that may have the settings for dir, nearest first: that of its go.mod, and
// that of its go.work. If the second is a module too, its file is that module's own.
func homes(dir string) (list []string) {
	if module := ModuleRoot(dir); module != "" {
		list = append(list, module)
	}
	if workspace := nearest(dir, "go.work"); workspace != "" && ModuleRoot(workspace) != workspace {
		list = append(list, workspace)
	}
	return list
}

// misnamed fails if a module has a file that is meant for this one, and would go unread.
func misnamed(root string) error {
	const other = ".toolvet.yml"
	if _, err := os.Stat(filepath.Join(root, other)); err == nil {
		return fmt.Errorf("%s is not read; rename it to %s", other, Name)
	}
	return nil
}

// A key is one setting, with the form of its value for a message.
type key struct {
	value any
	form  string
}

func (s *Settings) keys() map[string]key {
	const list, either = "a list, as in [a, b]", "true or false"
	return map[string]key{
		"targets": {&s.Targets, list}, "disable": {&s.Disable, list}, "server": {&s.Server, "a name"},
		"complete": {&s.Complete, either}, "notes": {&s.Notes, either},
		"baseline": {&s.Baseline, "the name of a file"}, "fail-on": {&s.FailOn, "a level"}, "budget": {&s.Budget, "a whole number of tokens"},
	}
}

func (s *Settings) parse(data []byte) error {
	decoder := yaml.NewDecoder(transform.NewReader(bytes.NewReader(data), unicode.BOMOverride(transform.Nop)))
	unset := s.keys()
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		root := document.Content[0]
		if root.Kind != yaml.MappingNode && root.Tag != "!!null" {
			return fmt.Errorf("line %d: this is no setting; write one as in \"notes: true\"", root.Line)
		}
		for pair := range slices.Chunk(root.Content, 2) {
			if err := s.set(pair[0].Value, pair[1], unset); err != nil {
				return fmt.Errorf("line %d: %w", pair[0].Line, err)
			}
		}
	}
}

func (s *Settings) set(name string, value *yaml.Node, unset map[string]key) error {
	names := slices.Sorted(maps.Keys(s.keys()))
	k, isUnset := unset[name]
	switch {
	case !slices.Contains(names, name):
		return fmt.Errorf("unknown key %q%s", name, spell.Hint(name, names, "; the keys are "+strings.Join(names, ", ")))
	case !isUnset:
		return fmt.Errorf("%s is set twice; keep one", name)
	case value.Decode(k.value) != nil || s.Budget < 0 || value.Tag == "!!float" && name == "budget":
		return fmt.Errorf("%s takes %s", name, k.form)
	}
	delete(unset, name)
	if _, err := FailingLevel(s.FailOn); err != nil {
		return err
	}
	_, err := s.Checks()
	return err
}

// FailingLevel returns the lowest level that a value of fail-on names. For "" and [Never], which name none, that is the lowest of all.
func FailingLevel(failOn string) (rule.Level, error) {
	if failOn == "" || failOn == Never {
		return rule.Note, nil
	}
	level, known := rule.ParseLevel(failOn)
	if !known {
		return level, fmt.Errorf("unknown level %q; use one of %s, or %s", failOn, strings.Join(rule.LevelNames, ", "), Never)
	}
	return level, nil
}

// Checks returns the checks that the settings choose.
func (s Settings) Checks() ([]*analysis.Analyzer, error) {
	s.Notes = s.Notes || s.FailOn == rule.Note.String()
	return driver.Checks(s.Options, s.Disable)
}

// Package baseline records findings that a team has put off, so that only new ones are reported.
//
// A baseline has one sorted line for each finding, with no line numbers, so it survives edits and merges well.
package baseline

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/toolvet/toolvet/internal/display"
	"github.com/toolvet/toolvet/internal/driver"
	"github.com/toolvet/toolvet/internal/driver/load"
)

const header = "# The findings that toolvet -baseline passes over. toolvet -write-baseline writes this file.\n"

// A Line is a line of a file that people keep, with its spaces made plain.
type Line struct {
	Number int
	Text   string
}

// ReadLines returns the lines of a file, less those that are blank or start with #.
func ReadLines(name string) ([]Line, error) {
	data, err := os.ReadFile(name)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	if err != nil {
		return nil, err
	}
	var lines []Line
	for i, line := range strings.Split(string(data), "\n") {
		switch text := plain(line); {
		case strings.HasPrefix(text, "<<<<<<<"):
			return nil, fmt.Errorf("%s:%d: a merge is unfinished; keep the lines of both sides", name, i+1)
		case text != "" && text[0] != '#':
			lines = append(lines, Line{i + 1, text})
		}
	}
	return lines, nil
}

func plain(text string) string { return strings.Join(strings.Fields(text), " ") }

var (
	position = regexp.MustCompile(`(\.go):[0-9]+(:[0-9]+)?`)
	// A size that is past a limit changes with each edit, while the finding stays the same.
	size      = regexp.MustCompile(`\b[0-9]+ (bytes|characters|tokens|tools)\b`)
	entryForm = regexp.MustCompile(`^(.+?): (error|warning|note): (.*) \((\w+)\)$`)
)

// Key returns what identifies a finding wherever its line has moved. The file's name is relative to dir.
func Key(f driver.Finding, dir string) string { return entryOf(f, dir).Text }

// entryOf returns a finding as a baseline in dir records it.
func entryOf(f driver.Finding, dir string) Entry {
	file := display.Printable(filepath.ToSlash(load.Relative(resolved(f.Position.Filename), resolved(dir))))
	e := Entry{Level: f.Level.String(), Check: f.Check, Message: plain(size.ReplaceAllString(position.ReplaceAllString(f.Message, "$1"), "N $1"))}
	e.Text = plain(fmt.Sprintf("%s: %s: %s (%s)", file, e.Level, e.Message, e.Check))
	return e
}

// Format returns the baseline of some findings, for a file in dir.
func Format(findings []driver.Finding, dir string) []byte {
	var lines []string
	for _, f := range findings {
		lines = append(lines, Key(f, dir)+"\n")
	}
	slices.Sort(lines)
	return []byte(header + strings.Join(lines, ""))
}

// An Entry is one finding in a baseline.
type Entry struct {
	Line

	File, Level, Message, Check string
}

// Read reads a baseline.
func Read(name string) ([]Entry, error) {
	lines, err := ReadLines(name)
	if err != nil {
		return nil, err
	}
	var entries []Entry
	for _, line := range lines {
		match := entryForm.FindStringSubmatch(line.Text)
		if match == nil {
			return nil, fmt.Errorf("%s:%d: this is no line of a baseline; write the file again with -write-baseline", name, line.Number)
		}
		entries = append(entries, Entry{line, filepath.Join(Dir(name), filepath.FromSlash(match[1])), match[2], match[3], match[4]})
	}
	return entries, nil
}

// Dir returns the directory that the names in a baseline are relative to: that of the file itself, and not of a link to it.
func Dir(name string) string { return filepath.Dir(resolved(name)) }

// resolved returns a name without its symbolic links, or as it is if there is no such file.
func resolved(name string) string {
	if target, err := filepath.EvalSymlinks(name); err == nil {
		return target
	}
	return name
}

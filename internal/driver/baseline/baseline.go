// Package baseline records findings that a team has put off, so that only new ones are reported.
//
// A baseline has one sorted line for each finding, with no line numbers and no message, so that it
// survives edits and later releases, and merges well:
//
//	example.com/shop/tools | handler/unread | tool "search" | field Query.Limit
//
// The fields are the package of the faulty line, the rule, the entry and the subject. The last two may be empty.
package baseline

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/driver"
	"github.com/toolvet/toolvet/internal/support/display"
)

const header = "# The findings that toolvet -baseline passes over. toolvet -write-baseline writes this file.\n" +
	"# package | rule | entry | subject\n"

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
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), "\n") {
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

// field returns a user's text as it stands between two bars.
func field(text string) string {
	return strings.ReplaceAll(plain(display.Printable(text)), "|", `\x7c`)
}

// A Record is one finding in a baseline.
type Record struct {
	Line

	// Package is empty in a line of an earlier release, which has the file instead. See released.go.
	Package string
	Rule    *rule.Rule
	// Entry is the label of the entry, and Subject names the part of it that is at fault.
	Entry, Subject string

	released *releasedLine
}

// Key returns the line that records a finding.
func Key(f driver.Finding) string {
	entry := ""
	if f.Entries != nil {
		entry = f.Entries[0]
	}
	return strings.TrimRight(strings.Join([]string{f.Package, f.Rule.Name, field(entry), field(f.Subject)}, " | "), " |")
}

// Format returns the baseline of some findings.
func Format(findings []driver.Finding) []byte {
	var lines []string
	for _, f := range findings {
		lines = append(lines, plain(Key(f))+"\n")
	}
	slices.Sort(lines)
	return []byte(header + strings.Join(lines, ""))
}

// Read reads a baseline, of this release or of an earlier one.
func Read(name string) ([]Record, error) {
	lines, err := ReadLines(name)
	if err != nil {
		return nil, err
	}
	var records []Record
	for _, line := range lines {
		record, isRecord := parse(line)
		if !isRecord {
			record, isRecord = parseReleased(line, filepath.Dir(resolved(name)))
		}
		if !isRecord {
			return nil, fmt.Errorf("%s:%d: this is no line of a baseline; write the file again with -write-baseline", name, line.Number)
		}
		records = append(records, record)
	}
	return records, nil
}

func parse(line Line) (Record, bool) {
	const count = 4
	fields := strings.Split(line.Text, "|")
	if len(fields) < 2 || len(fields) > count {
		return Record{}, false
	}
	fields = append(fields, "", "")
	record := Record{Line: line, Package: plain(fields[0]), Rule: rule.Named(plain(fields[1])), Entry: plain(fields[2]), Subject: plain(fields[3])}
	return record, record.Rule != nil
}

// IsAbout reports whether the record is about the package with the given path and directory.
func (r Record) IsAbout(path, dir string) bool {
	if r.released != nil {
		return r.released.isAbout(path, dir)
	}
	return r.Package == path
}

// resolved returns a name as an absolute one without symbolic links, as far as there is such a file.
func resolved(name string) string {
	if absolute, err := filepath.Abs(name); err == nil {
		name = absolute
	}
	if target, err := filepath.EvalSymlinks(name); err == nil {
		return target
	}
	return name
}

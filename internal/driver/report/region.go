package report

import (
	"bytes"
	"go/token"
	"os"
	"unicode/utf16"

	"github.com/toolvet/toolvet/internal/gosrc/source"
)

// sources has the lines of each file that has been looked at.
type sources map[string][][]byte

// line returns the text of a position's line, or nil if that does not reach its column.
func (s sources) line(p token.Position) []byte {
	lines, read := s[p.Filename]
	if !read {
		data, _ := os.ReadFile(p.Filename) // without the file, columns stay in bytes
		lines = bytes.Split(data, []byte("\n"))
		s[p.Filename] = lines
	}
	if p.Line < 1 || len(lines) < p.Line || p.Column < 1 || len(lines[p.Line-1]) < p.Column-1 {
		return nil
	}
	return lines[p.Line-1]
}

// tokenEnd returns the end of the name, literal or comment at a position, within its line.
func (s sources) tokenEnd(p token.Position) token.Position {
	line := s.line(p)
	if line == nil {
		return p
	}
	p.Column += source.TokenLen(bytes.TrimRight(line[p.Column-1:], "\r"))
	return p
}

func (s sources) region(start, end token.Position) sarifRegion {
	return sarifRegion{start.Line, s.utf16Column(start), end.Line, s.utf16Column(end)}
}

// utf16Column converts a column from Go's bytes to SARIF's code units, among which a byte-order mark does not count.
func (s sources) utf16Column(p token.Position) int {
	line := s.line(p)
	if line == nil {
		return max(p.Column, 1)
	}
	return len(utf16.Encode(bytes.Runes(bytes.TrimPrefix(line[:p.Column-1], []byte("\ufeff"))))) + 1
}

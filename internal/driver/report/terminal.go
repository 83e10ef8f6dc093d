package report

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/driver"
	"github.com/toolvet/toolvet/internal/driver/load"
	"github.com/toolvet/toolvet/internal/support/display"
)

// colours has the terminal's code for each level.
var colours = map[rule.Level]string{rule.Error: "1;31", rule.Warning: "1;33", rule.Note: "1;36"}

// shownInFull is how many findings of one rule and level a terminal shows, if there are more than one besides.
const shownInFull = 3

// fold returns the findings to show in full, and one line for the others of each rule.
func fold(findings []driver.Finding) (shown []driver.Finding, folded []string) {
	type group struct {
		rule  *rule.Rule
		level rule.Level
	}
	total, seen := make(map[group]int), make(map[group]int)
	for _, f := range findings {
		total[group{f.Rule, f.Level}]++
	}
	for _, f := range findings {
		g := group{f.Rule, f.Level}
		switch seen[g]++; {
		case seen[g] <= shownInFull || total[g] == shownInFull+1:
			shown = append(shown, f)
		case seen[g] == total[g]:
			folded = append(folded, fmt.Sprintf("and %d more %ss of %s; to see all, add | cat or -json", total[g]-shownInFull, g.level, g.rule.Name))
		}
	}
	return shown, folded
}

// Terminal writes findings with their levels, lines of source and evidence, with file names relative to dir.
// Past the first few of a rule, it only counts them.
func Terminal(w io.Writer, findings []driver.Finding, dir string, inColour bool) error {
	paint := func(code, text string) string {
		if !inColour {
			return text
		}
		return "\x1b[" + code + "m" + text + "\x1b[0m"
	}
	out, files := bufio.NewWriter(w), make(sources)
	findings, folded := fold(findings)
	for i, f := range findings {
		place := f.Position
		place.Filename = display.Printable(load.Relative(place.Filename, dir))
		fmt.Fprintf(out, "%s %s %s %s\n", paint("1", place.String()+":"), paint(colours[f.Level], f.Level.String()+":"), f.Message, paint("2", "("+f.Check()+")"))
		isLastHere := i == len(findings)-1 || findings[i+1].Position != f.Position || f.Call != nil
		if line := files.line(f.Position); line != nil && isLastHere {
			before, rest := excerpt(line, f.Position.Column-1)
			fmt.Fprintf(out, "    %s%s\n    %*s%s\n", before, rest, utf8.RuneCountInString(before), "", paint(colours[f.Level], "^"))
		}
		if f.Call != nil {
			fmt.Fprintf(out, "    %s %s\n", paint("2", "call:"), display.Printable(f.Call.String()))
		}
		for _, step := range f.Trace {
			step.Position.Filename = display.Printable(shownName(step.Position.Filename, dir))
			fmt.Fprintf(out, "      %s %s\n", paint("2", step.Position.String()+":"), step.Message)
		}
	}
	for _, line := range folded {
		fmt.Fprintln(out, paint("1", line))
	}
	return out.Flush()
}

// excerpt returns the parts of a line before and from an offset, safe to show, and short enough for most terminals.
func excerpt(line []byte, offset int) (before, rest string) {
	const widthBefore, widthAfter = 40, 70
	show := func(text []byte) []rune {
		return []rune(display.Printable(strings.NewReplacer("\t", " ", "\r", "", "\ufeff", "").Replace(string(text))))
	}
	head, tail := show(bytes.TrimLeft(line[:offset], " \t")), show(line[offset:])
	if len(head) > widthBefore {
		head = append([]rune("..."), head[len(head)-widthBefore:]...)
	}
	if len(tail) > widthAfter {
		tail = append(tail[:widthAfter], []rune("...")...)
	}
	return string(head), string(tail)
}

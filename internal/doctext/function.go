package doctext

import (
	"regexp"
	"strings"
)

// A Function is a function's doc comment with its sections lifted out.
type Function struct {
	Description string
	Args        []Arg  // from the Args: section
	Returns     string // from the Returns: section
}

// An Arg is one entry of an Args: section.
type Arg struct {
	Name, Description string
}

var (
	argsHeading    = regexp.MustCompile(`^(?:# )?(?:Args|Arguments):\s*$`)
	returnsHeading = regexp.MustCompile(`^(?:# )?Returns:(?:\s+(.*))?$`)
	argEntry       = regexp.MustCompile(`^(?:[-*•]\s+)?([\pL_][\pL\pN_-]*)(?:\s*\([^)]*\))?\s*(?::|\s[-–—])(?:\s+(.*))?$`)
)

// ParseFunction splits a function's doc comment. The result is the same before
// and after gofmt, which puts blank lines around an indented section.
func ParseFunction(text string) Function {
	var fn Function
	var prose []string
	lines := strings.Split(text, "\n")
	for len(lines) > 0 {
		line := lines[0]
		lines = lines[1:]
		var body []string
		if argsHeading.MatchString(line) {
			body, lines = section(lines)
			fn.Args = append(fn.Args, parseArgs(body)...)
			line = ""
		} else if match := returnsHeading.FindStringSubmatch(line); match != nil {
			if match[1] == "" || len(lines) > 0 && (lines[0] != "" || len(lines) > 1 && indent(lines[1]) > 0) {
				body, lines = section(lines)
			}
			fn.Returns = Description(unindent(match[1] + "\n" + strings.Join(body, "\n")))
			line = ""
		}
		prose = append(prose, line)
	}
	fn.Description = Description(strings.Join(prose, "\n"))
	return fn
}

// section cuts a section's body from the lines that follow its heading: an
// indented block, or else one paragraph.
func section(lines []string) (body, rest []string) {
	for len(lines) > 0 && lines[0] == "" {
		lines = lines[1:]
	}
	indented := len(lines) > 0 && indent(lines[0]) > 0
	for i, line := range lines {
		flush := line != "" && indent(line) == 0
		// gofmt puts blank lines around the indented continuation of a flush entry.
		continued := i+1 < len(lines) && (indent(lines[i+1]) > 0 || i > 0 && indent(lines[i-1]) > 0 && argEntry.MatchString(lines[i+1]))
		if argsHeading.MatchString(line) || returnsHeading.MatchString(line) || indented && flush || !indented && line == "" && !continued {
			return lines[:i], lines[i:]
		}
	}
	return lines, nil
}

func parseArgs(lines []string) []Arg {
	var args []Arg
	level := 0
	for _, line := range lines {
		text := strings.TrimSpace(line)
		match := argEntry.FindStringSubmatch(text)
		switch {
		case match != nil && (args == nil || indent(line) <= level):
			level = indent(line)
			args = append(args, Arg{match[1], match[2]})
		case args != nil && text != "":
			last := &args[len(args)-1]
			last.Description = strings.TrimSpace(last.Description + " " + text)
		}
	}
	return args
}

func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

package doctext

import (
	"regexp"
	"strings"
	"sync"
)

// A Function is a function's doc comment with its sections lifted out.
type Function struct {
	Description string
	Args        []Arg  // from the Args: section
	Returns     string // from the Returns: section
	Results     []Arg  // the same section, read as entries
}

// An Arg is one entry of an Args: section.
type Arg struct {
	Name, Description string

	item string // the whole line, if it may be an item in the description of the entry before
}

// Entries returns the entries of the Args: section. The items of a list inside an
// entry look like entries, the more so since gofmt flattens lists. One that is not
// a known name goes back into the description that introduced it.
func (fn Function) Entries(known func(name string) bool) []Arg {
	var args []Arg
	for _, arg := range fn.Args {
		if arg.item != "" && !known(arg.Name) && args != nil {
			args[len(args)-1].Description += " " + arg.item
		} else {
			args = append(args, arg)
		}
	}
	return args
}

// A name may be dressed as in Python or Markdown.
const argName = "[*`]*[\\pL_][\\pL\\pN_-]*[*`]*"

var (
	argsHeading    = regexp.MustCompile(`^(?:# )?(?:Args|Arguments):\s*$`)
	startsSentence = regexp.MustCompile(`^\p{Lu}`)
	returnsHeading = regexp.MustCompile(`^(?:# )?Returns:(?:\s+(.*))?$`)

	// It is slow to compile, and go vet starts a process for each package.
	argEntry = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:[-*•]\s+)?(` + argName + `(?:\s*,\s*` + argName + `)*)(?:\s*\(.*?\))?\s*(?::|\s[-–—])(?:\s+(.*))?$`)
	})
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
			args, unread := parseArgs(body)
			fn.Args, line = append(fn.Args, args...), "\n"+unread+"\n"
		} else if match := returnsHeading.FindStringSubmatch(line); match != nil {
			if match[1] == "" || len(lines) > 0 && (lines[0] != "" || len(lines) > 1 && indent(lines[1]) > 0) {
				body, lines = section(lines)
			}
			fn.Results, _ = parseArgs(append([]string{match[1]}, body...))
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
		continued := i+1 < len(lines) && (indent(lines[i+1]) > 0 || argEntry().MatchString(lines[i+1]) && !startsSentence.MatchString(lines[i+1]))
		if argsHeading.MatchString(line) || returnsHeading.MatchString(line) || indented && flush || !indented && line == "" && !continued {
			return lines[:i], lines[i:]
		}
	}
	return lines, nil
}

// parseArgs also returns any text that comes before the first entry.
func parseArgs(lines []string) (args []Arg, unread string) {
	level, group := 0, 0 // args[group:] share the last entry's text, as in "a, b: operands"
	inList := false      // an entry has introduced a list of its own
	for _, line := range lines {
		text := strings.TrimSpace(line)
		match := argEntry().FindStringSubmatch(text)
		switch {
		case text == "":
		case match != nil && (args == nil || indent(line) <= level):
			item := ""
			inList = listItem.MatchString(text) && args != nil && (inList || introducesList(args[group].Description))
			if inList {
				item = text
			}
			level, group = indent(line), len(args)
			for name := range strings.SplitSeq(match[1], ",") {
				args = append(args, Arg{strings.Trim(name, " *`"), match[2], item})
			}
		case args == nil:
			unread += text + "\n"
		default:
			for i := group; i < len(args); i++ {
				args[i].Description = strings.TrimSpace(args[i].Description + " " + text)
				if args[i].item != "" {
					args[i].item += " " + text
				}
			}
		}
	}
	return args, unread
}

func introducesList(description string) bool {
	return description == "" || strings.HasSuffix(description, ":") || strings.HasSuffix(description, " of") || strings.HasSuffix(description, "either")
}

func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

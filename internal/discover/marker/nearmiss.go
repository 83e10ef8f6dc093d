package marker

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/discover/marker/directive"
)

// nearMiss matches a comment that starts as a directive would, but for spaces, capitals or the kind of comment.
var nearMiss = regexp.MustCompile(`^(?://|/\*)[\pZ]?(?i:toolvet)\pZ*:\pZ*(\pL+)`)

func (s *scanner) checkNearMiss(c *ast.Comment) {
	match := nearMiss.FindStringSubmatch(c.Text)
	if match == nil {
		return
	}
	name := strings.ToLower(match[1])
	meant := &ast.Comment{Text: directive.Prefix + name + strings.TrimSuffix(c.Text[len(match[0]):], "*/")}
	d, ok := directive.Parse(meant)
	if !ok {
		return
	}
	f := finding.New(rule.MarkerNoEffect, c.Slash, "%q is a comment, not a directive, so it does nothing; write %s%s", match[0], directive.Prefix, name)
	if strings.HasPrefix(c.Text, "//") {
		f.Fix = finding.Replace("Make it a directive", c.Slash, c.Slash+token.Pos(len(match[0])), directive.Prefix+name)
	}
	switch words := strings.Fields(d.Text); {
	case name == "ignore" && len(words) > 0:
		s.suspects = append(s.suspects, suspect{word: words[0], ifCheck: &f})
	case name != "ignore" && looksMeant(d):
		f.Fatal = true
		s.Findings = append(s.Findings, f)
	}
}

// looksMeant tells a directive's arguments from prose that happens to be wrapped before the name of one.
func looksMeant(d directive.Directive) bool {
	words := strings.Fields(d.Text)
	args, err := d.Args()
	stray := len(slices.DeleteFunc(args, func(arg directive.Arg) bool {
		return arg.Key != "" || arg.Quoted || slices.Contains(slices.Concat(toolFlags, registerKeys[:2], []string{"optional", "off"}), arg.Value)
	}))
	switch d.Name {
	case "schema":
		return strings.HasPrefix(d.Text, "{")
	case "param":
		return err == nil && stray == 1 && len(words) > 1
	case "edge":
		return err == nil && stray == 2 && !strings.HasSuffix(d.Text, ".")
	}
	return err == nil && stray == 0 && slices.Contains(directive.Names, d.Name)
}

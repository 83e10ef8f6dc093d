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

// A suspect is a comment whose fault depends on whether a word in it names a check.
// Only the marker check knows the names, since it comes after all the others.
type suspect struct {
	word    string
	pos     token.Pos        // of the word, if it is a fault that it names no check
	ifCheck *finding.Finding // the fault, if it names one
}

// MisusedIgnores returns the findings for ignore directives that do nothing, given the names of the checks and the rules.
func (p *Package) MisusedIgnores(checks []string) []finding.Finding {
	s := &scanner{Package: new(Package)}
	for _, suspect := range p.suspects {
		switch isCheck := slices.Contains(checks, suspect.word); {
		case isCheck && suspect.ifCheck != nil:
			s.Findings = append(s.Findings, *suspect.ifCheck)
		case !isCheck && suspect.pos.IsValid():
			asWarning(s.misspelled(suspect.pos, suspect.word, checks, "%signore names the unknown check %q", directive.Prefix, suspect.word), rule.MarkerIgnore)
		}
	}
	return s.Findings
}

func (s *scanner) addIgnore(d directive.Directive, file *ast.File, group *ast.CommentGroup) {
	incomplete := func(check string) *finding.Finding {
		return new(finding.New(rule.MarkerIgnore, d.Pos, "%signore needs a check and a reason, so it does nothing; write %[1]signore %s, and say why", directive.Prefix, check))
	}
	switch words := strings.Fields(d.Text); {
	case len(words) == 0:
		s.Findings = append(s.Findings, *incomplete("CHECK"))
	case !directive.HasReason(words):
		s.suspects = append(s.suspects, suspect{word: words[0], pos: d.TextPos, ifCheck: incomplete(words[0])})
	default:
		s.suspects = append(s.suspects, suspect{word: words[0], pos: d.TextPos})
		start, end := s.coverage(d.Pos, file, group)
		s.Ignores = append(s.Ignores, finding.Ignore{Name: words[0], Pos: d.Pos, Start: start, End: end})
	}
}

var buriedIgnore = regexp.MustCompile(`\s//toolvet:ignore ([\w/-]+) \S`)

// checkBuriedIgnore notes an ignore directive at the end of a comment that follows code. Elsewhere it may be prose.
func (s *scanner) checkBuriedIgnore(c *ast.Comment, file *ast.File, group *ast.CommentGroup) {
	match := buriedIgnore.FindStringSubmatch(c.Text)
	if match == nil {
		return
	}
	if start, _ := s.coverage(c.Slash, file, group); start != group.Pos() {
		message := directive.Prefix + "ignore follows other text in its comment, so it does nothing; put it on the line above"
		s.suspects = append(s.suspects, suspect{word: match[1], ifCheck: new(finding.New(rule.MarkerIgnore, c.Slash, "%s", message))})
	}
}

// coverage returns the source that an ignore directive covers: its own line if
// it follows code, and else its comment and whatever starts on the line below.
func (s *scanner) coverage(pos token.Pos, file *ast.File, group *ast.CommentGroup) (start, end token.Pos) {
	lines := s.pass.Fset.File(pos)
	line := func(pos token.Pos) int { return lines.PositionFor(pos, false).Line }
	start, end = group.Pos(), group.End()
	below := line(group.End()) + 1
	for _, c := range group.List { // the group also has any block comment that starts the line of code
		if strings.HasPrefix(c.Text, "//") {
			below = line(c.End()) + 1
		}
	}
	for n := range ast.Preorder(file) {
		switch n.(type) {
		case *ast.Comment, *ast.CommentGroup, *ast.File:
			continue
		}
		if n.Pos().IsValid() && n.Pos() < pos && (line(n.Pos()) == line(pos) || line(n.End()) == line(pos)) {
			if line(n.Pos()) == line(pos) {
				return lines.LineStart(line(pos)), max(n.End(), pos)
			}
			start = lines.LineStart(line(pos))
		} else if n.Pos().IsValid() && line(n.Pos()) == below && start == group.Pos() {
			end = max(end, n.End())
		}
	}
	return start, end
}

package handling

import (
	"regexp"
	"sync"
)

// A pattern matches the names of functions or fields. A run asks about the same few at every step, so the answers are kept.
type pattern struct {
	expression *regexp.Regexp
	answers    sync.Map
}

func newPattern(expression string) *pattern {
	return &pattern{expression: regexp.MustCompile(expression)}
}

func (p *pattern) MatchString(name string) bool {
	if answer, known := p.answers.Load(name); known {
		return answer.(bool)
	}
	answer := p.expression.MatchString(name)
	p.answers.Store(name, answer)
	return answer
}

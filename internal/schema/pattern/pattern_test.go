package pattern

import "testing"

func TestPatterns(t *testing.T) {
	for _, c := range []struct {
		pattern, goOnly string
		inGo, anywhere  bool
	}{
		{`^[a-z]+(?:-\d)?$`, "", true, true},
		{`\p{L}(?<year>\d{4})`, "", true, true},
		{`C:\\zone\(?i\)`, "", true, true},
		{`(?i)^a`, "(?i)", true, true},
		{`^a\z`, `\z`, true, true},
		{`\pL`, `\pL`, true, true},
		{`[[:alpha:]]`, "[:alpha:]", true, true},
		{`(?P<n>a)`, "(?P<", true, true},
		{`^(?!x)(a)\1`, "", false, true},
		{`\p{Script=Greek}`, "", false, true},
		{`(`, "", false, false},
		{`*.go`, "", false, false},
	} {
		if got := GoOnly(c.pattern); got != c.goOnly {
			t.Errorf("GoOnly(%#q) = %#q, want %#q", c.pattern, got, c.goOnly)
		}
		if inGo, anywhere := CheckGo(c.pattern), Check(c.pattern); (inGo == nil) != c.inGo || (anywhere == nil) != c.anywhere {
			t.Errorf("%#q: CheckGo gives %v, and Check %v", c.pattern, inGo, anywhere)
		}
	}
}

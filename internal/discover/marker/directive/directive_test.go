package directive

import (
	"fmt"
	"go/ast"
	"strings"
	"testing"
)

var cases = map[string]string{
	`"two words" name=a  flag`:                  `|two words name|a |flag`,
	"description=`a \"b\"`\u00a0title=\"é\\n\"": "description|a \"b\" title|é\n",
	`input=Pair[A, B] tags=["a]", "b c"] x=[`:   `input|Pair[A, B] tags|["a]", "b c"] x|[`,
	`pattern=^[(] minimum=1)`:                   `pattern|^[(] minimum|1)`,
	`url=https://x "a // b" // a comment`:       `url|https://x |a // b`,
	`a=b=c`:                                     `a|b=c`,
	`"open`:                                     `a string is not closed`,
	`"a"b`:                                      `no space follows`,
	`name= x`:                                   `name= has no value`,
	`name =x`:                                   `an = has no key`,
	`'single'`:                                  `' does not start a string`,
}

func TestArgs(t *testing.T) {
	for text, want := range cases {
		d, _ := Parse(&ast.Comment{Slash: 1, Text: Prefix + "tool " + text})
		args, err := d.Args()
		var got []string
		for _, arg := range args {
			got = append(got, arg.Key+"|"+arg.Value)
		}
		if strings.Join(got, " ") != want && !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("%s: got %q, %v; want %s", text, got, err, want)
		}
	}
}

// FuzzArgs finds that each argument is at the position that it claims, since fixes edit there.
func FuzzArgs(f *testing.F) {
	for text := range cases {
		f.Add("tool " + text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		comment := &ast.Comment{Slash: 1, Text: Prefix + text}
		d, ok := Parse(comment)
		if !ok {
			return
		}
		args, _ := d.Args()
		for _, arg := range args {
			written := strings.TrimPrefix(arg.Key+"=", "=") + arg.Raw
			if arg.Raw == "" || !strings.HasPrefix(comment.Text[arg.Pos-1:], written) {
				t.Fatalf("%q: the argument %q is not at %d", comment.Text, written, arg.Pos)
			}
		}
	})
}

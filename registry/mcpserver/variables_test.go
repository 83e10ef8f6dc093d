package mcpserver_test

import (
	"strings"
	"testing"

	"github.com/toolvet/toolvet/registry"
	"github.com/toolvet/toolvet/registry/internal/sample"
)

func drawer(t *testing.T) *registry.Registry {
	t.Helper()
	r := registry.New()
	if err := sample.RegisterDrawer(r, sample.Drawer{}); err != nil {
		t.Fatal(err)
	}
	return r
}

func TestVariables(t *testing.T) {
	session := connect(t, drawer(t), nil, nil, "")
	for request, want := range map[string]string{
		"drawer://tagged/report.pdf?tags=a,b%2Cc&pages=1,2#top": `"report" "pdf" ["a" "b,c"] [1 2] "top"`,
		"drawer://tagged/a%2Fb?pages=3&tags=caf%C3%A9":          `"a/b" "" ["café"] [3] ""`,
		"drawer://tagged/..%2Fsecret.txt":                       `-32602 invalid arguments for Tagged: name has a ".." segment`,
		"drawer://tagged/%2Fetc%2Fpasswd":                       `name is an absolute path`,
		"drawer://tagged/a?tags=x,..%5Cy":                       `tags has a ".." segment`,
		"drawer://letters/a/b..c":                               `"text":"a/b..c"`,
		"drawer://letters/a/../../b":                            `text has a ".." segment`,
		"drawer://letters/caf~":                                 `-32603 the text of drawer://letters/{+text} is not UTF-8`,
	} {
		if got := strings.ReplaceAll(ask(t, session, request), `\"`, `"`); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", request, got, want)
		}
	}
}

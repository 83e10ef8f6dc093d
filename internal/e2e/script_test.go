package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding/unicode"
)

// TestScripts runs the command transcripts in testdata/script.
func TestScripts(t *testing.T) {
	t.Parallel()
	goEnv := strings.Split(run(t, ".", "go", "env", "GOCACHE", "GOMODCACHE", "GOPROXY", "GOFLAGS", "GOTOOLCHAIN", "GOSUMDB", "GOPATH"), "\n")
	testscript.Run(t, testscript.Params{
		Dir:           "testdata/script",
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			for i, name := range []string{"GOCACHE", "GOMODCACHE", "GOPROXY", "GOFLAGS", "GOTOOLCHAIN", "GOSUMDB", "GOPATH"} {
				env.Setenv(name, goEnv[i])
			}
			env.Setenv("PATH", filepath.Dir(toolvet)+string(os.PathListSeparator)+env.Getenv("PATH"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// status N ARGS runs toolvet, and checks its exit status.
			"status": func(ts *testscript.TestScript, _ bool, args []string) {
				status := "0"
				if err := ts.Exec(toolvet, args[1:]...); err != nil {
					status = strings.TrimPrefix(err.Error(), "exit status ")
				}
				if status != args[0] {
					ts.Fatalf("exit status %s, want %s", status, args[0])
				}
			},
			// gomod writes a go.mod that requires this checkout.
			"gomod": func(ts *testscript.TestScript, _ bool, _ []string) {
				requireToolvet(t, ts.MkAbs("."))
			},
			// utf16 FILE rewrites a file as PowerShell would have written it.
			"utf16": func(ts *testscript.TestScript, _ bool, args []string) {
				text, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(ts.ReadFile(args[0]))
				ts.Check(err)
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o644))
			},
			// macintosh FILE rewrites a file with a CR alone at the end of each line.
			"macintosh": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(ts.ReadFile(args[0]), "\n", "\r")), 0o644))
			},
			// windows FILE rewrites a file with CRLF line endings and a byte-order mark.
			"windows": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte("\ufeff"+strings.ReplaceAll(ts.ReadFile(args[0]), "\n", "\r\n")), 0o644))
			},
		},
	})
}

//go:build unix

package atomicfile

import (
	"fmt"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"testing"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func expect(t *testing.T, name, text string, mode fs.FileMode) {
	t.Helper()
	data, err := os.ReadFile(name)
	info, statErr := os.Lstat(name)
	if must(t, err, statErr); string(data) != text || info.Mode() != mode {
		t.Errorf("%s has %q and the mode %v, want %q and %v", name, data, info.Mode(), text, mode)
	}
}

func TestPermissions(t *testing.T) {
	t.Chdir(t.TempDir())
	defer syscall.Umask(syscall.Umask(0o077))
	must(t, Write("a", []byte("new")))
	expect(t, "a", "new", 0o600)
	must(t, os.Chmod("a", 0o664), Write("a", []byte("shared")))
	expect(t, "a", "shared", 0o664)
	must(t, os.Chmod("a", 0o444))
	if err := Write("a", nil); err == nil || !strings.Contains(err.Error(), "read-only") {
		t.Errorf("got %v, want a refusal", err)
	}
	expect(t, "a", "shared", 0o444)
}

func TestLinks(t *testing.T) {
	t.Chdir(t.TempDir())
	defer syscall.Umask(syscall.Umask(0o022))
	must(t, os.Mkdir("dir", 0o755), os.Symlink("../target", "dir/dangling"), Write("dir/dangling", []byte("one")))
	expect(t, "target", "one", 0o644)
	must(t, os.Link("target", "hard"), Write("hard", []byte("two")))
	expect(t, "target", "two", 0o644)
	if must(t, os.Symlink("loop", "loop")); Write("loop", nil) == nil {
		t.Error("a loop of links is written")
	}
	if left, _ := os.ReadDir("."); len(left) != 4 {
		t.Errorf("a temporary file is left among %v", left)
	}
}

func TestOwner(t *testing.T) {
	t.Chdir(t.TempDir())
	if must(t, Write("a", nil)); os.Chown("a", 1234, 1234) != nil {
		t.Skip("only root can give a file away")
	}
	must(t, Write("a", []byte("text")))
	if info, _ := os.Stat("a"); info.Sys().(*syscall.Stat_t).Uid != 1234 {
		t.Error("the owner has changed")
	}
}

func TestDescriptor(t *testing.T) {
	t.Chdir(t.TempDir())
	log, err := os.OpenFile("log", os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	must(t, err)
	t.Cleanup(func() { must(t, log.Close()) })
	fmt.Fprint(log, "earlier ")
	must(t, os.Symlink(fmt.Sprint("/dev/fd/", log.Fd()), "stdout"), Write("stdout", []byte("later")))
	expect(t, "log", "earlier later", 0o600)
}

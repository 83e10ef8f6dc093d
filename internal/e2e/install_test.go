//go:build integration

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	modules "golang.org/x/mod/module"
	"golang.org/x/mod/zip"
)

const (
	modulePath  = "github.com/toolvet/toolvet"
	commandPath = modulePath + "/cmd/toolvet"
	sample      = "package m\n\n// Ping answers.\n//\n//toolvet:tool\nfunc Ping() {}\n"
)

// TestInstall runs the main job, from outside the checkout, after each way of installing.
func TestInstall(t *testing.T) {
	t.Parallel()
	exports := func(p process, command ...string) {
		t.Helper()
		if out := p.run(t, append(command, "export")...); !strings.Contains(out, `"description": "Ping answers."`) {
			t.Errorf("%v exports:\n%s", command, out)
		}
	}
	bin, clone := t.TempDir(), t.TempDir()
	installed := filepath.Join(bin, filepath.Base(toolvet))
	run(t, ".", "git", "clone", "--quiet", "file://"+filepath.ToSlash(abs(t, ".")), clone)
	process{dir: clone, env: []string{"GOBIN=" + bin}}.run(t, "go", "install", "./cmd/toolvet")
	exports(process{dir: module(t, sample)}, installed)

	// The commit is in the version, so that the module cache never holds other code under it.
	version := "v0.0.1-test.g" + strings.TrimSpace(run(t, clone, "git", "rev-parse", "HEAD"))
	proxy := t.TempDir()
	served := filepath.Join(proxy, modulePath, "@v", version)
	write(t, served+".mod", read(t, filepath.Join(clone, "go.mod")))
	write(t, served+".info", `{"Version": "`+version+`"}`)
	write(t, filepath.Join(filepath.Dir(served), "list"), version+"\n")
	var archive strings.Builder
	if err := zip.CreateFromDir(&archive, modules.Version{Path: modulePath, Version: version}, clone); err != nil {
		t.Fatal(err)
	}
	write(t, served+".zip", archive.String())
	p := process{dir: module(t, sample), env: []string{
		"GOPROXY=file://" + filepath.ToSlash(proxy) + "," + strings.TrimSpace(run(t, ".", "go", "env", "GOPROXY")),
		"GONOSUMDB=" + modulePath, "GOBIN=" + bin,
	}}
	if err := os.Remove(installed); err != nil {
		t.Fatal(err)
	}
	p.run(t, "go", "install", commandPath+"@"+version)
	exports(p, installed)
	if out := p.run(t, installed, "version"); !strings.Contains(out, version) {
		t.Errorf("the version is %s, want %s", out, version)
	}

	p.run(t, "go", "get", "-tool", commandPath+"@"+version)
	exports(p, "go", "tool", "toolvet")

	// The manual's way to pin a clone must not ask a proxy for toolvet itself.
	p = process{dir: module(t, sample), env: []string{"GOPRIVATE=" + modulePath, "GOVCS=*:off"}}
	p.run(t, "go", "mod", "edit", "-require", modulePath+"@v0.0.0", "-replace", modulePath+"="+clone, "-tool", commandPath)
	p.run(t, "go", "mod", "tidy")
	exports(p, "go", "tool", "toolvet")
}

func TestPlatforms(t *testing.T) {
	t.Parallel()
	for _, env := range [][]string{{"GOOS=linux", "GOARCH=386"}, {"GOOS=darwin", "GOARCH=arm64"}, {"GOOS=windows", "GOARCH=amd64"}} {
		process{env: env}.run(t, "go", "build", "./...")
	}
}

func TestRegistryIsLight(t *testing.T) {
	t.Parallel()
	if deps := run(t, ".", "go", "list", "-deps", "./registry/...", "./manifest"); strings.Contains(deps, "golang.org/x/tools") || strings.Contains(deps, "tiktoken") {
		t.Errorf("programs that use the registry link x/tools or the tokenizer:\n%s", deps)
	}
}

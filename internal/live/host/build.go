package host

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"
)

const toolvetModule = "github.com/toolvet/toolvet"

var errNotRequired = errors.New(`this module does not require toolvet, whose registry makes the calls. Add it with:
	go get ` + toolvetModule + `
or, from a clone of it in DIR, with:
	go mod edit -require ` + toolvetModule + `@v0.0.0 -replace ` + toolvetModule + `=DIR -tool ` + toolvetModule + `/cmd/toolvet
	go mod tidy`)

// Build compiles the program for the module or workspace at dir, and returns the name of the executable. It writes only in temp.
func (p *Program) Build(ctx context.Context, dir, tags, temp string) (string, error) {
	goCommand := func(args ...string) (string, error) {
		cmd := exec.CommandContext(ctx, "go", args...)
		cmd.Dir = dir
		out, err := cmd.CombinedOutput()
		if err != nil {
			return "", fmt.Errorf("go %s failed: %w\n%s", args[0], err, strings.TrimSpace(string(out)))
		}
		return string(out), nil
	}
	settings, err := goCommand("env", "GOMOD", "GOWORK", "GOFLAGS")
	if err != nil {
		return "", err
	}
	lines := strings.Split(strings.ReplaceAll(settings, "\r", ""), "\n")
	lines = lines[len(lines)-4:] // the go command may first say that it downloads a toolchain
	overlay, err := p.writeOverlay(temp)
	if err != nil {
		return "", err
	}
	program := filepath.Join(temp, "host.exe")
	args := []string{"build", "-overlay", overlay, "-buildvcs=false", "-tags=" + tags, "-o", program}
	if isAlone := lines[1] == "" || lines[1] == "off"; isAlone && !strings.Contains(lines[2], "-modfile") {
		flags, err := moduleFlags(lines[0], temp)
		if err != nil {
			return "", err
		}
		args = append(args, flags...)
	}
	_, err = goCommand(append(args, p.Dir)...)
	if err != nil && strings.Contains(err.Error(), "no required module provides package "+toolvetModule) {
		err = errNotRequired
	}
	return program, err
}

func (p *Program) writeOverlay(temp string) (string, error) {
	overlay := struct{ Replace map[string]string }{make(map[string]string)}
	for name, text := range p.Files {
		overlay.Replace[name] = filepath.Join(temp, strconv.Itoa(len(overlay.Replace))+".go")
		if err := os.WriteFile(overlay.Replace[name], text, 0o600); err != nil {
			return "", err
		}
	}
	data, err := json.Marshal(overlay)
	if err != nil {
		return "", err
	}
	name := filepath.Join(temp, "overlay.json")
	return name, os.WriteFile(name, data, 0o600)
}

// moduleFlags returns the flags that build with a copy of go.mod and go.sum. The module may
// not need the MCP SDK itself, and the go command then adds it to the copy.
func moduleFlags(goMod, temp string) ([]string, error) {
	text, err := os.ReadFile(goMod)
	if err != nil {
		return nil, err
	}
	file, err := modfile.ParseLax(goMod, text, nil)
	if err != nil {
		return nil, err
	}
	required := file.Module != nil && file.Module.Mod.Path == toolvetModule
	for _, r := range file.Require {
		required = required || r.Mod.Path == toolvetModule
	}
	if !required {
		return nil, errNotRequired
	}
	if _, err := os.Stat(filepath.Join(filepath.Dir(goMod), "vendor", "modules.txt")); err == nil {
		return nil, nil
	}
	sums, _ := os.ReadFile(strings.TrimSuffix(goMod, ".mod") + ".sum") // a module may have none
	for name, content := range map[string][]byte{"go.mod": text, "go.sum": sums} {
		if err := os.WriteFile(filepath.Join(temp, name), content, 0o600); err != nil {
			return nil, err
		}
	}
	return []string{"-mod=mod", "-modfile", filepath.Join(temp, "go.mod")}, nil
}

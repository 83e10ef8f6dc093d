//go:build integration

package e2e

import (
	"path/filepath"
	"strings"
	"testing"
)

func init() {
	releases = append(releases, []release{
		{module: "gosdk", version: "v1.6.0", ownFaults: true}, {module: "gosdk", version: "v1.2.0"},
		{module: "mcpgo", version: "v1.6.0", ownFaults: true}, {module: "mcpgo", version: "v0.58.0"}, {module: "mcpgo", version: "v0.50.0"},
		{module: "mcpgo", version: "v0.45.0", tags: "invopop"},
		{module: "genkit"}, {module: "genkit", version: "v1.4.0", tags: "old,cutting", ownFaults: true}, {module: "genkit", version: "v1.2.0", tags: "old", ownFaults: true},
		{module: "eino"}, {module: "fantasy"}, {module: "providers"},
		{module: "anthropic"}, {module: "anthropic", version: "v1.84.0"}, {module: "anthropic", version: "v1.45.0"},
	}...)
}

// TestReplacedRelease finds that both drivers judge a program by the release that replaces the one it requires.
func TestReplacedRelease(t *testing.T) {
	t.Parallel()
	const sdk = "github.com/modelcontextprotocol/go-sdk"
	p := process{dir: filepath.Join(copyDir(t, "testdata/frameworks"), "gosdk")}
	reported := func() (standalone, underVet bool) {
		out, _, _ := p.try(t, toolvet, "-sdkschema=true", "./faults")
		_, vet, _ := p.try(t, "go", "vet", "-vettool="+toolvet, "-sdkschema", "./faults")
		const onlyOld = `has an output schema whose type is not "object", so go-sdk panics`
		return strings.Contains(out, onlyOld), strings.Contains(vet, onlyOld)
	}
	p.run(t, "go", "mod", "edit", "-replace="+sdk+"="+sdk+"@v1.6.0")
	p.run(t, "go", "mod", "tidy")
	if standalone, underVet := reported(); !standalone || !underVet {
		t.Errorf("what only v1.6.0 panics on is reported: standalone %v, under go vet %v", standalone, underVet)
	}
}

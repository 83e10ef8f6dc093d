package report

import (
	"bytes"
	"encoding/json"
	"go/token"
	"os"
	"path/filepath"
	"testing"

	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/driver"
)

func TestSARIF(t *testing.T) {
	dir := t.TempDir()
	name := filepath.Join(dir, "a b.go")
	const before = "\ufeff/* 😀 */ "
	if err := os.WriteFile(name, []byte(before+"naïve int\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	result := func(line int) sarifResult {
		var out bytes.Buffer
		var log sarifLog
		found := driver.Finding{Identity: finding.Identity{Rule: rule.HandlerUnread}, Position: token.Position{Filename: name, Line: line, Column: len(before) + 1}, Message: "has {} and [a](b)"}
		if err := SARIF(&out, []driver.Finding{found}, dir, nil, "1"); err != nil || json.Unmarshal(out.Bytes(), &log) != nil {
			t.Fatal(err, &out)
		}
		return log.Runs[0].Results[0]
	}
	got := result(1)
	if at := got.Locations[0].PhysicalLocation; at.ArtifactLocation.URI != "a%20b.go" || at.Region != (sarifRegion{1, 10, 1, 15}) {
		t.Errorf("got %+v", at)
	}
	if got.Message.Text != `has {{}} and \[a\](b)` || got.RuleIndex != 0 {
		t.Errorf("got %+v", got)
	}
	if moved := result(2); moved.PartialFingerprints["primaryLocationLineHash"] != got.PartialFingerprints["primaryLocationLineHash"] {
		t.Error("the fingerprint depends on the line")
	}
}

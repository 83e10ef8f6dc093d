package manifest_test

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"testing"

	"github.com/toolvet/toolvet/manifest"
)

// TestReleasedVersions opens a document of each released format version, and loses nothing of it.
func TestReleasedVersions(t *testing.T) {
	for version := 1; version <= manifest.Version; version++ {
		want, err := os.ReadFile(fmt.Sprintf("testdata/v%d.json", version))
		if err != nil {
			t.Fatal(err)
		}
		doc, err := manifest.Read(bytes.NewReader(want))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := doc.Marshal(2); err != nil || !bytes.Equal(got, want) {
			t.Errorf("version %d is written back as (error %v):\n%s", version, err, got)
		}
	}
}

func TestPackage(t *testing.T) {
	doc, err := manifest.ReadFile("testdata/v1.json")
	if err != nil {
		t.Fatal(err)
	}
	part := doc.Package("example.com/other")
	if len(part.Agents) != 0 || len(part.Unresolved) != 1 || part.Tools["search"].Source.Function != "Other" {
		t.Errorf("got %+v", part)
	}
}

func Example() {
	doc, err := manifest.ReadFile("../examples/tools.json")
	if err != nil {
		log.Fatal(err)
	}
	for _, tool := range doc.AllTools() {
		fmt.Println(tool.Name, tool.Source.Function)
	}
	chat, _ := doc.Lookup("chat")
	fmt.Println(chat.Tools)
	// Output:
	// get_user Service.GetUser
	// get_weather Service.GetWeather
	// search Search
	// [search get_weather get_user]
}

package fragment_test

import (
	"testing"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/manifest"
)

func record(t *testing.T, description string, account entry.Account) []*fragment.Record {
	t.Helper()
	e := &entry.Entry{Kind: kinds.Tool, Account: account}
	e.Entry = manifest.Entry{Name: "t", Description: description, Unconfirmed: account.Tentative, Source: manifest.Source{Package: "lib", Framework: "f"}}
	r, err := fragment.NewRecord(e)
	if err != nil {
		t.Fatal(err)
	}
	return []*fragment.Record{r}
}

func TestMergeKeepsTheBestAccount(t *testing.T) {
	for name, test := range map[string]struct {
		library, command fragment.Fragment
		want             string
		unconfirmed      bool
	}{
		"main's replaces that of the root it covers": {
			library: fragment.Fragment{Records: record(t, "alone", entry.Account{Key: "a", Root: "lib.Add"})},
			command: fragment.Fragment{Records: record(t, "called", entry.Account{Key: "b"}), Command: true, ReevaluatedRoots: []string{"lib.Add"}},
			want:    "called",
		},
		"a served one replaces one that is only built": {
			library: fragment.Fragment{Records: record(t, "built", entry.Account{Key: "a", Tentative: true})},
			command: fragment.Fragment{Records: record(t, "served", entry.Account{Key: "a"})},
			want:    "served",
		},
		"a server that edits puts a tool on an unknown server in doubt": {
			library: fragment.Fragment{Records: record(t, "loose", entry.Account{Key: "a", ServerUnknown: true})},
			command: fragment.Fragment{EditedImports: []string{entry.Edit("f", "lib")}},
			want:    "loose", unconfirmed: true,
		},
		"but not one on a server that is known": {
			library: fragment.Fragment{Records: record(t, "moored", entry.Account{Key: "a"})},
			command: fragment.Fragment{EditedImports: []string{entry.Edit("f", "lib")}},
			want:    "moored",
		},
	} {
		test.library.Package, test.command.Package = "lib", "main"
		doc, _, err := fragment.Merge([]*fragment.Fragment{&test.command, &test.library})
		if err != nil {
			t.Fatal(err)
		}
		if e := doc.Tools["t"]; e.Description != test.want || e.Unconfirmed != test.unconfirmed || e.Variants != nil {
			t.Errorf("%s: got %+v", name, e)
		}
	}
}

func TestKnownFormComesFirst(t *testing.T) {
	lost, known := record(t, "lost", entry.Account{Key: "a"}), record(t, "known", entry.Account{Key: "b"})
	lost[0].Gaps = []entry.Gap{{Key: "input_schema"}}
	doc, _, err := fragment.Merge([]*fragment.Fragment{{Package: "lib", Records: append(lost, known...)}})
	if err != nil {
		t.Fatal(err)
	}
	if e := doc.Tools["t"]; e.Description != "known" || len(e.Variants) != 1 {
		t.Errorf("got %+v", e)
	}
}

package format

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/gosrc/doctext"
	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/manifest"
)

// A Card holds what an A2A agent card needs that source cannot tell.
type Card struct {
	URL, Version      string
	Name, Description string // optional
}

func (c Card) check(wanted bool) error {
	switch u, err := url.Parse(c.URL); {
	case !wanted && c != Card{}:
		return errors.New("-url, -version, -card-name and -card-description go with -format a2a")
	case !wanted:
	case c.URL == "" || c.Version == "":
		return errors.New("an agent card needs the agent's address and version; give -url and -version")
	case err != nil || u.Scheme == "" || u.Host == "":
		return fmt.Errorf("-url %q is not an absolute URL; write it as https://host/path", c.URL)
	}
	return nil
}

// agentCard writes an A2A 1.0 agent card, with a skill for each entry.
func agentCard(doc *manifest.Document, opts Options, out *Output) (err error) {
	skills := jsontree.Array()
	var summaries []string
	var first *manifest.Entry
	streams, ids := false, make(map[string]bool)
	for _, section := range kinds.Sections {
		if !section.Kind.IsCallable() {
			continue
		}
		for _, e := range section.Sorted(doc) {
			id := e.Name
			if ids[id] {
				id = string(section.Kind) + "-" + id
			}
			var tags []string
			if json.Unmarshal(e.Metadata["tags"], &tags) != nil || len(tags) == 0 {
				tags = []string{string(section.Kind)} // a skill needs at least one
			}
			skills.Items = append(skills.Items, jsontree.Object().SetText("id", id).SetText("name", cmp.Or(e.Title, e.Name)).
				SetText("description", cmp.Or(e.Description, e.Title, e.Name)).Set("tags", jsontree.Strings(tags...)))
			ids[id], first, streams = true, cmp.Or(first, e), streams || e.Stream
			summaries = append(summaries, doctext.FirstSentence(e.Description))
		}
	}
	if first == nil {
		out.Refuse("an agent card needs at least one skill, and there is no agent, tool or graph")
		return nil
	}
	name, description := path.Base(first.Source.Package), strings.Join(slices.DeleteFunc(summaries, func(s string) bool { return s == "" }), " ")
	if len(doc.Agents) == 1 {
		name, description = cmp.Or(first.Title, first.Name), first.Description
	}
	endpoint := jsontree.Object().SetText("url", opts.Card.URL).SetText("protocolBinding", "JSONRPC").SetText("protocolVersion", "1.0")
	card := jsontree.Object().SetText("name", cmp.Or(opts.Card.Name, name)).SetText("description", cmp.Or(opts.Card.Description, description, name)).
		SetText("version", opts.Card.Version).Set("supportedInterfaces", jsontree.Array(endpoint)).
		Set("capabilities", jsontree.Object().Set("streaming", flag(streams))).
		Set("defaultInputModes", jsontree.Strings("application/json")).Set("defaultOutputModes", jsontree.Strings("application/json")).
		Set("skills", skills)
	out.Data, err = jsontree.Encode(card, opts.Indent)
	return err
}

package e2e

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/manifest"
)

// This file makes documents whose schemas are as people and libraries write them, with awkward names and texts.

const awkwardText = "Ends */ a `comment` \"here\"\n+build ignore\ntoolvet:tool\n@deprecated %d"

var (
	awkwardKeys = []string{"id", "ID", "user_id", "userId", "url", "type", "func", "per-page", "größe", "名前", "2fa", "$filter", "a.b", "_", "a b", "x,y", "input"}
	leafSchemas = []string{
		`{"type":"string"}`, `{"type":"string","minLength":1}`, `{"type":"string","default":""}`, `{"type":"string","default":"main"}`,
		`{"type":"integer"}`, `{"type":"integer","minimum":1,"maximum":100}`, `{"type":"integer","minimum":0,"maximum":18446744073709551615}`,
		`{"type":"number"}`, `{"type":"boolean"}`, `{"type":"boolean","default":true}`, `{"type":["null","string"]}`, `{"type":["string","number"]}`,
		`{"type":"string","enum":["open","OPEN","in-progress","+1","-1",""]}`, `{"enum":["asc","desc",null]}`, `{"type":"integer","enum":[-1,0,2]}`,
		`{"enum":[1,"one"]}`, `{"const":"fixed"}`, `{"type":"object"}`, `{"type":"array","prefixItems":[{"type":"string"},{"type":"integer"}],"items":{"type":"boolean"}}`,
		`{"$ref":"#/$defs/node"}`, `{"allOf":[{"$ref":"#/$defs/node"}]}`,
	}
)

const nodeSchema = `{"type":"object","properties":{"label":{"type":"string"},"next":{"$ref":"#/$defs/node"}},"required":["label"],"additionalProperties":false}`

func randomDocument(r *rand.Rand, tools int) *manifest.Document {
	doc := kinds.NewDocument()
	root := func() json.RawMessage {
		return randomObject(r, 0).Set("$defs", jsontree.Object().Set("node", jsontree.FromRaw([]byte(nodeSchema)))).Raw()
	}
	for i := range tools {
		e := &manifest.Entry{
			Name: fmt.Sprintf([]string{"get_url_%d", "getURL%d", "%d-go"}[i%3], i/3), Description: awkwardText, InputSchema: root(), Source: manifest.Source{Framework: "mcp"},
		}
		if i == 1 {
			e.Name = "handlers"
		}
		if i%2 == 0 {
			e.OutputSchema, e.Title, e.Meta = root(), "A title", json.RawMessage(`{"ui":{"sizes":[1,2.5,null,true]}}`)
			e.Annotations = &manifest.Annotations{Title: "Hints", ReadOnlyHint: new(true), OpenWorldHint: new(false)}
			e.Icons = json.RawMessage(`[{"src":"https://example.com/a.png","mimeType":"image/png","sizes":["48x48"],"theme":"dark"}]`)
		}
		doc.Tools[e.Name] = e
	}
	return doc
}

func randomObject(r *rand.Rand, depth int) *jsontree.Value {
	properties, required := jsontree.Object(), jsontree.Array()
	for _, i := range r.Perm(len(awkwardKeys))[:1+r.IntN(4)] {
		properties.Set(awkwardKeys[i], randomSchema(r, depth+1).SetText("description", fmt.Sprint(i, " ", awkwardText)))
		if r.IntN(2) == 0 && !strings.Contains(properties.Get(awkwardKeys[i]).String(), "default") {
			required.Items = append(required.Items, jsontree.String(awkwardKeys[i]))
		}
	}
	return jsontree.Object().SetText("type", "object").Set("properties", properties).Set("required", required).Set("additionalProperties", jsontree.Bool(false))
}

func randomSchema(r *rand.Rand, depth int) *jsontree.Value {
	variant := func(tag string) *jsontree.Value {
		s := randomObject(r, depth+1)
		s.Get("properties").Set("kind", jsontree.Object().SetText("const", tag))
		s.Get("required").Items = append(s.Get("required").Items, jsontree.String("kind"))
		return s
	}
	switch choice := r.IntN(4 + 5*depth); {
	case choice == 0:
		return randomObject(r, depth)
	case choice == 1:
		return jsontree.Object().SetText("type", "array").Set("items", randomSchema(r, depth+1))
	case choice == 2:
		return jsontree.Object().SetText("type", "object").Set("additionalProperties", randomSchema(r, depth+1))
	case choice == 3:
		return jsontree.Object().Set("anyOf", jsontree.Array(randomSchema(r, depth+1), jsontree.Object().SetText("type", "null")))
	case choice == 4 && depth < 3:
		return jsontree.Object().Set("oneOf", jsontree.Array(variant("card"), variant("bank")))
	}
	return jsontree.FromRaw([]byte(leafSchemas[r.IntN(len(leafSchemas))]))
}

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
)

type (
	offer struct {
		Kind string `json:"type"`
		Spec *spec  `json:"function"`
	}
	spec struct {
		Called string          `json:"name"`
		About  string          `json:"description,omitempty"`
		Takes  json.RawMessage `json:"parameters"`
		Strict bool            `json:"strict,omitempty"`
	}
	inlineOffer struct {
		Type     string `json:"type"`
		Function struct {
			Name       string `json:"name"`
			Parameters any    `json:"parameters"`
		} `json:"function"`
	}
	claudeTool struct {
		Name   string         `json:"name"`
		Schema map[string]any `json:"input_schema"`
	}
	geminiTool struct {
		Declarations []declaration `json:"functionDeclarations"`
	}
	declaration struct {
		Name       string `json:"name"`
		Parameters any    `json:"parameters"`
	}
)

func post(base string, tools ...any) {
	var body bytes.Buffer
	_ = json.NewEncoder(&body).Encode(map[string]any{"tools": tools})
	if response, err := http.Post(base, "application/json", &body); err == nil {
		response.Body.Close()
	}
}

func withOwnTypes(_ context.Context, base string) {
	inline := inlineOffer{Type: "function"}
	inline.Function.Name, inline.Function.Parameters = "own_inline", city()
	post(base, inline, offer{"function", &spec{"own_openai", "By hand.", []byte(`{"type":"object"}`), true}}, claudeTool{"own_claude", city()},
		geminiTool{[]declaration{{"own_gemini", map[string]any{"type": "OBJECT"}}}})
}

func withMaps(_ context.Context, base string) {
	post(base,
		map[string]any{"type": "function", "function": map[string]any{"name": "map_openai", "description": "A map.", "parameters": city()}},
		map[string]any{"type": "function", "name": "map_responses", "description": "Flat.", "parameters": city(), "strict": true},
		map[string]any{"name": "map_claude", "input_schema": city()},
		map[string]any{"functionDeclarations": []map[string]any{{"name": "map_gemini", "parameters": map[string]any{"type": "OBJECT"}}}},
	)
}

package targets // want `have 25 optional parameters, and Anthropic's strict mode takes 24`

type Node struct {
	Next []Node `json:"next"` // want `is recursive, which Anthropic's strict mode cannot express`
}

type Args struct {
	Labels map[string]string `json:"labels"` // want `is a map, which OpenAI's strict mode` `is a map, which Anthropic's strict mode`
	Value  any               `json:"value"`  // want `allows any value, which OpenAI's` `allows any value, which Anthropic's`
	Odd    string            `json:"a b"`    // want `a name that Anthropic's strict mode refuses` `a name that Gemini may refuse`
	Limit  int               `json:"limit" jsonschema:"minimum=1"`
	Tree   Node              `json:"tree"`
}

//toolvet:tool name=1st
func First(a Args) {} // want `a name that Gemini refuses`

type Five struct {
	A, B, C, D, E int `json:",omitempty"`
}

//toolvet:tool
func Many(a, b, c, d, e Five) {}

type Deep = [][][][][][][][][][]int

//toolvet:tool
func Nested(d Deep) {} // want `11 levels deep, and OpenAI's strict mode takes 10`

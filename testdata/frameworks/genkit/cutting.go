//go:build cutting

package main

import (
	"github.com/firebase/genkit/go/ai"

	"example.com/zoo"
)

// recursiveTools returns those whose schema is known only for the releases that cut a struct which they have met before.
func recursiveTools() []defined {
	return []defined{ai.NewTool("recursive", "Takes a tree.", echo[zoo.Tree])}
}

//go:build !old

package main

import (
	"context"

	"github.com/firebase/genkit/go/ai"
	aix "github.com/firebase/genkit/go/ai/exp"

	"example.com/zoo"
)

// newerTools returns the tools that only later releases can make.
func newerTools() []defined {
	return []defined{
		aix.NewTool("experimental", "Is new.", func(_ context.Context, in zoo.Point) (zoo.Point, error) { return in, nil }),
		aix.NewInterruptibleTool("interruptible", "May ask.", func(_ context.Context, in zoo.Point, _ *zoo.Point) (int, error) { return 0, nil }),
		ai.NewTool("stated", "Has schemas.", echo[any], ai.WithInputSchema(map[string]any{"type": "object"}), ai.WithOutputSchema(map[string]any{"type": "string"})),
	}
}

package framework

import (
	"slices"
	"strings"
)

// This file names the libraries that toolvet has no model of, so that the driver can tell the user that their tools are
// not read.

// unread lists the modules through which programs are known to define tools, and that are not described here.
var unread = []string{
	"github.com/ThinkInAIXYZ/go-mcp", "github.com/strowk/foxy-contexts", "github.com/localrivet/gomcp", "github.com/ktr0731/go-mcp",
	"github.com/viant/mcp", "trpc.group/trpc-go/trpc-mcp-go", "trpc.group/trpc-go/trpc-agent-go", "github.com/google/generative-ai-go",
	"cloud.google.com/go/vertexai", "github.com/liushuangls/go-anthropic", "github.com/cohere-ai/cohere-go", "github.com/mudler/cogito",
	"github.com/Azure/azure-sdk-for-go/sdk/ai/azopenai", "github.com/nlpodyssey/openai-agents-go", "github.com/go-kratos/blades",
	"github.com/revrost/go-openrouter", "github.com/cohesion-org/deepseek-go",
}

// Unread returns the library that a package is part of, if that is one whose tools toolvet does not read, and else "".
func Unread(path string) string {
	if i := slices.IndexFunc(unread, func(module string) bool { return strings.HasPrefix(path+"/", module+"/") }); i >= 0 {
		return unread[i]
	}
	return ""
}

// Package toolvet checks the tools, prompts and resources that Go programs give to language models.
//
// A program that serves a tool compiles whether or not the tool works. toolvet reads the unchanged source, and
// reports the schema that panics at start-up, the result that the server rejects, and the argument that no handler reads.
// It knows the official MCP SDK, mcp-go, genkit, eino and the providers' own SDKs.
//
// This package has no code. Install the command from a checkout, and run it in your module:
//
//	go install ./cmd/toolvet
//	toolvet ./...                       # report what is wrong
//	toolvet export -o tools.json ./...  # write every tool with its JSON Schemas
//
// One line in its comment also makes a plain function a tool, which toolvet can then serve:
//
//	// Search finds the handbook's pages on a topic.
//	//
//	//toolvet:tool name=search readonly
//	func Search(query string) []Page
//
// # Packages
//
//   - [github.com/toolvet/toolvet/cmd/toolvet] is the command, the vet tool and the language server.
//   - [github.com/toolvet/toolvet/registry] calls marked functions with JSON, and lists them in each provider's format.
//   - [github.com/toolvet/toolvet/registry/mcpserver] serves a registry over MCP.
//   - [github.com/toolvet/toolvet/manifest] has the exported document as Go types.
//   - [github.com/toolvet/toolvet/analyzer] has the checks for a driver of your own, and loads the document from source.
//   - [github.com/toolvet/toolvet/analyzer/golangci] is the plugin for golangci-lint.
//
// The manual starts at README.md, and goes on in the directory docs.
package toolvet

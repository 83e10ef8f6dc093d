// Package resource defines the resource check.
//
// # Analyzer resource
//
// resource: check that each resource and template can be read
//
// Both MCP SDKs choose a handler by the text of a URI, and say nothing when a
// registration can never be chosen.
//
// Bad:
//
//	func Add(s *mcp.Server, h mcp.ResourceHandler) {
//		s.AddResource(&mcp.Resource{URI: "library://books/{isbn}", Name: "book", Description: "One book's record."}, h)
//	}
//
// Good:
//
//	func Add(s *mcp.Server, h mcp.ResourceHandler) {
//		s.AddResourceTemplate(&mcp.ResourceTemplate{URITemplate: "library://books/{isbn}", Name: "book", Description: "One book's record."}, h)
//	}
package resource

// Package resource defines the resource check.
//
// # Analyzer resource
//
// resource: check that each resource and template can be read
//
// Both MCP SDKs choose a handler by the text of a URI, and say nothing when a
// registration can never be chosen.
//
// Errors:
//   - a URI or a template on which the SDK panics
//   - a variable in the URI of a fixed resource, which is matched letter for letter
//   - a resource or a template that overwrites another
//   - a template whose URIs go to another
//   - a parameter of the query that the handler reads, and the template cannot match
//   - a tool whose _meta.ui.resourceUri is not served
//
// Warnings:
//   - a URI with no scheme
//   - a template whose every URI may go to another, in releases of mcp-go that choose by chance
//   - a template that is too long to be compared with another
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

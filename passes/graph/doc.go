// Package graph defines the graph check.
//
// # Analyzer graph
//
// graph: check the nodes and edges of graphs
//
// Errors:
//   - an edge with an unknown node, or that leaves the end or enters the start
//   - a node that cannot be reached from the start, or has no way to the end
//   - an edge whose source's output cannot supply its target's required input
//
// A property of the graph's state= type counts as supplied.
//
// Bad:
//
//	// Draft writes a reply.
//	//
//	//toolvet:agent name=draft
//	func Draft() {}
//
//	//toolvet:graph name=reply
//	//toolvet:edge __start__ draft
//	func Reply() {}
//
// Good:
//
//	// Draft writes a reply.
//	//
//	//toolvet:agent name=draft
//	func Draft() {}
//
//	//toolvet:graph name=reply
//	//toolvet:edge __start__ draft
//	//toolvet:edge draft __end__
//	func Reply() {}
package graph

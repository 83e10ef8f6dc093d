// Package graph defines the graph check.
//
// # Analyzer graph
//
// graph: check the nodes and edges of graphs
//
// A graph's edges are names in comments or strings, which the compiler does not check.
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

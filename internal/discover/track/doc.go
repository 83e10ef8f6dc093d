// Package track follows the tools that a program registers, from their literals to the servers that list them.
//
// It evaluates the program with the builtins that package framework gives it, and turns what happens into entries:
//
//	s := mcp.NewServer(info, nil)                      // server.go makes a Server
//	mcp.AddTool(s, &mcp.Tool{Name: "search"}, search)  // track.go notes a Registration, and reader.go makes its entry
//	s.Run(ctx, transport)                              // server.go lists what the server has by then
//
// The files, in the order in which they act:
//
//   - find.go is the way in. define.go, serve.go and dead.go choose the roots, which are the functions to evaluate.
//   - track.go notes each tool that is registered, or that is passed to code which is not followed.
//   - reader.go turns a value of the evaluator's into an entry. derive.go derives a schema from a Go type.
//   - server.go keeps what each server has, and view.go takes its list through filters and middleware.
//   - handlers.go pairs each entry with its handler, for package handling to call later.
//   - root.go sums up what one root has done.
//   - owntypes.go is for a program's own type of tool, and wire.go for a program that has no SDK.
package track

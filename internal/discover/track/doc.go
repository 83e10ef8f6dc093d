// Package track follows the tools that a program registers, from their literals to the servers that list them.
//
// It evaluates the program with the builtins that package framework gives it, and turns what happens into entries:
//
//	s := mcp.NewServer(info, nil)                      // server.go makes a Server
//	mcp.AddTool(s, &mcp.Tool{Name: "search"}, search)  // track.go notes a Registration, and reader.go makes its entry
//	s.Run(ctx, transport)                              // server.go lists what the server has by then
//
// While a root runs, the builtins and the evaluator's hooks emit events: registrations, sightings and listings. When
// the root has finished, root.go turns those events into entries. Prompts, resources, agents and the other kinds of
// entry go through the same code as tools, so "tool" in a comment usually stands for any of them.
//
// # Terms
//
// The glossary in docs/architecture.md defines entry, root, definer, account, open, gap, escape and cut. This package
// also uses these terms:
//
//   - A goal is a function or type that defines or registers an entry, such as mcp.AddTool or mcp.Tool. A function
//     "leads to a framework" if it mentions a goal, or a means to one such as a server type, directly or through other
//     functions. See [eval.Program.Leads].
//   - Start-up is the initialization of package variables, with the init functions.
//   - A [Form] says how to read an entry from one library's struct. A struct type that has a form is tracked.
//   - A sighting is the event that a tracked struct escaped, or was otherwise seen outside a registration. Its entry is
//     normally unconfirmed.
//   - A listing is the event that a client may have asked a server for its lists. It holds what the client would see.
//   - A [View] is a filter, hook or middleware that can change such a list.
//
// # Files
//
// The main files, in the order in which they act:
//
//   - find.go has the entry point, [Find]. define.go, serve.go and dead.go choose the roots. env.go sets up the [Env].
//   - track.go notes each tool that is registered, or that is passed to code which is not followed.
//   - reader.go turns a value of the evaluator's into an entry. derive.go derives a schema from a Go type.
//   - server.go keeps what each server has, and view.go takes its list through filters and middleware.
//   - handlers.go pairs each entry with its handler, and middleware.go notes what wraps it, for package handling to
//     call.
//   - root.go runs one root, and turns its events into entries.
//
// The other files each cover one special case:
//
//   - listed.go reads prompts, resources, templates, instructions and completions.
//   - owntypes.go and declared.go are for a program's own type of tool, and wire.go for a program that has no SDK.
//   - stdio.go finds prints that corrupt a stdio server's output, and writer.go finds writers that may edit that
//     output.
//   - cobra.go is the model of spf13/cobra, and called.go lists the definers that a package may call.
package track

// Package stdio defines the stdio check.
//
// # Analyzer stdio
//
// stdio: check that a server on standard output writes nothing else there
//
// A client reads each line of a stdio server's standard output as a message.
//
// The check leaves alone the program's other commands, a path that exits, and a
// program that assigns to os.Stdout.
//
// Bad:
//
//	func Serve(ctx context.Context, s *mcp.Server) error {
//		fmt.Println("ready")
//		return s.Run(ctx, new(mcp.StdioTransport))
//	}
//
// Good:
//
//	func Serve(ctx context.Context, s *mcp.Server) error {
//		fmt.Fprintln(os.Stderr, "ready")
//		return s.Run(ctx, new(mcp.StdioTransport))
//	}
package stdio

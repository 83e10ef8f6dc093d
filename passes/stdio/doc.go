// Package stdio defines the stdio check.
//
// # Analyzer stdio
//
// stdio: check that a server on standard output writes nothing else there
//
// A client reads each line of a stdio server's standard output as a message.
// This check reports fmt.Print and its kin, a write to os.Stdout, and a logger
// on it, in a handler or on the way to serving. It leaves alone the program's
// other commands, a path that exits, and a write that depends on a setting.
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

// Package stdio defines the stdio check.
//
// # Analyzer stdio
//
// stdio: check that a server on standard output writes nothing else there
//
// A client reads each line of a stdio server's standard output as a message.
//
// Errors:
//   - fmt.Print and its kin, a write to os.Stdout, or a logger on it, on the way to serving
//   - the same on any branch of a handler
//   - a child process that is given os.Stdout
//
// The check leaves alone the program's other commands, a path that exits, a write
// that a setting guards, and a program that assigns to os.Stdout.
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

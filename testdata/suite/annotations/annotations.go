package annotations

import (
	"context"
	"net/http"
	"os"
	"os/exec"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

func Add(s *server.MCPServer) {
	s.AddTool(mcp.NewTool("both_by_default",
		mcp.WithReadOnlyHintAnnotation(true), // want `is both read-only and destructive.*destructive by default`
	), nil)
	s.AddTool(mcp.NewTool("both_by_choice", mcp.WithReadOnlyHintAnnotation(true), mcp.WithDestructiveHintAnnotation(true)), nil) // want `keep one hint`
	s.AddTool(mcp.NewTool("get_forecast"), nil)                                                                                  // want `^note: .*has no hints, nor have others`
	s.AddTool(mcp.NewTool("get_and_delete"), nil)
	s.AddTool(mcp.NewTool("get_hours"),
		func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return mcp.NewToolResultText("nine to five"), nil
		})
	s.AddTool(mcp.NewTool("cancel", mcp.WithReadOnlyHintAnnotation(true), mcp.WithDestructiveHintAnnotation(false)),
		func(ctx context.Context, _ mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return mcp.NewToolResultText("done"), send(ctx, http.MethodDelete) // want `tool "cancel" is marked read-only, but sends DELETE http://localhost/orders/1`
		})
}

func send(ctx context.Context, method string) error {
	request, err := http.NewRequestWithContext(ctx, method, "http://localhost/orders/1", nil)
	if err != nil {
		return err
	}
	_, err = http.DefaultClient.Do(request)
	return err
}

// Take reads a file, and removes it.
//
//toolvet:tool readonly
func Take(name string) ([]byte, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return data, os.Remove(name) // want `is marked read-only, but removes {name}`
}

// Fetch asks a service.
//
//toolvet:tool readonly
func Fetch(ctx context.Context) error { return send(ctx, http.MethodGet) }

// Convert uses a scratch file.
//
//toolvet:tool readonly
func Convert() error {
	f, err := os.CreateTemp("", "")
	if err != nil {
		return err
	}
	return os.Remove(f.Name())
}

// Expire removes a file if it is asked to.
//
//toolvet:tool readonly
func Expire(name string, stale bool) error {
	if stale {
		return os.Remove(name) // want `but removes {name}.* {"name":"foo","stale":true}$`
	}
	return nil
}

// Tidy runs a command that removes files.
//
//toolvet:tool readonly
func Tidy() error {
	return exec.Command("rm", "-r", "cache").Run() // want `is marked read-only, but runs rm -r cache`
}

// DeleteLoan leaves its work to a function that is out of sight.
//
//toolvet:tool name=delete_loan readonly
func DeleteLoan() { OnDelete() } // want `is marked read-only, but its name starts with "delete"`

var OnDelete func()

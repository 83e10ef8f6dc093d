// The tools have one type, and differ in what two constructors are given. A channel hides their way to the server.
package main

import (
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

type action interface{ Name() string }

type basic struct{ name string }

func (b *basic) Name() string { return b.name }

func newBasic(name string) *basic { return &basic{name} }
func newAdmin(name string) *basic { return newBasic("admin_" + name) }

func install(s *server.MCPServer, a action) { s.AddTool(mcp.NewTool(a.Name()), nil) }

func main() {
	s, queue := server.NewMCPServer("constructors", "1"), make(chan action, 2)
	queue <- newBasic("status")
	queue <- newAdmin("restart")
	close(queue)
	for a := range queue {
		install(s, a)
	}
	_ = server.ServeStdio(s)
}

// This program prints where its client expects messages. A test finds that exactly the lines with a finding reach it.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func progress(step string) {
	fmt.Fprintln(os.Stdout, step) // want `fmt.Fprintln writes to standard output in the handler of tool "work"`
}

func main() {
	if len(os.Args) > 1 {
		fmt.Println("version 1")
		return
	}
	if os.Getenv("DEBUG") != "" {
		fmt.Println("debugging")
	}
	if _, err := os.Getwd(); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
	fmt.Fprintln(os.Stderr, "starting")
	fmt.Println("ready")     // want `fmt.Println writes to standard output before the program serves MCP on it`
	log.SetOutput(os.Stdout) // want `log.SetOutput puts a logger on standard output`
	log.Print("logging")

	s := mcp.NewServer(&mcp.Implementation{Name: "stdio"}, nil)
	mcp.AddTool(s, &mcp.Tool{Name: "work", Description: "Does the day's work."}, func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
		progress("working")
		return nil, nil, nil
	})
	if err := s.Run(context.Background(), &mcp.StdioTransport{}); err != nil {
		os.Exit(1)
	}
	fmt.Fprintln(os.Stderr, "stopped")
}

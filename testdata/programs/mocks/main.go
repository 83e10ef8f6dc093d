package main

import (
	"context"
	"strconv"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/programs/mocks/shelf"
)

type counter struct{}

func (counter) Titles(offset int) []string { return []string{strconv.Itoa(offset)} }

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "mocks"}, nil)
	shelf.Add(s, counter{})
	_ = s.Run(context.Background(), new(mcp.StdioTransport))
}

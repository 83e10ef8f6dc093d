// Command probe calls generated tools through the real SDKs. It reads one call a line, and writes what became of each.
// A test copies it beside the package of tools.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/mark3labs/mcp-go/server"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/servers/tools"
)

type call struct {
	Official  bool           `json:"official"`
	Name      string         `json:"name"`
	Arguments map[string]any `json:"arguments"`
}

const panics, fails = "panics", "fails"

func main() {
	community, official := server.NewMCPServer("probe", "1"), mcp.NewServer(&mcp.Implementation{Name: "probe"}, nil)
	tools.Add(community, official)
	session := connect(official)
	for in := json.NewDecoder(os.Stdin); in.More(); {
		var c call
		if err := in.Decode(&c); err != nil {
			log.Fatal(err)
		}
		if c.Official {
			fmt.Printf("%q\n", callOfficial(session, c))
		} else {
			fmt.Printf("%q\n", callCommunity(community, c))
		}
	}
}

func callCommunity(s *server.MCPServer, c call) (outcome string) {
	defer func() {
		if recover() != nil {
			outcome = panics
		}
	}()
	request, _ := json.Marshal(map[string]any{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": c})
	data, _ := json.Marshal(s.HandleMessage(context.Background(), request))
	var reply struct {
		Result struct {
			IsError bool
			Content []struct{ Text string }
		}
	}
	if err := json.Unmarshal(data, &reply); err != nil || reply.Result.IsError || reply.Result.Content == nil {
		return fails
	}
	return "gives " + reply.Result.Content[0].Text
}

var errPanic = errors.New(panics)

func connect(s *mcp.Server) *mcp.ClientSession {
	s.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (_ mcp.Result, err error) {
			defer func() {
				if recover() != nil {
					err = errPanic
				}
			}()
			return next(ctx, method, request)
		}
	})
	near, far := mcp.NewInMemoryTransports()
	if _, err := s.Connect(context.Background(), far, nil); err != nil {
		log.Fatal(err)
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "probe"}, nil).Connect(context.Background(), near, nil)
	if err != nil {
		log.Fatal(err)
	}
	return session
}

func callOfficial(session *mcp.ClientSession, c call) string {
	result, err := session.CallTool(context.Background(), &mcp.CallToolParams{Name: c.Name, Arguments: c.Arguments})
	switch {
	case err != nil && errors.Unwrap(err) != nil && errors.Unwrap(err).Error() == panics:
		return panics
	case err != nil || result.IsError:
		return fails
	}
	return "gives " + result.Content[0].(*mcp.TextContent).Text
}

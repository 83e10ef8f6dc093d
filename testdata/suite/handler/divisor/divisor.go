// Package divisor has tools that divide by an argument. It is apart from the main package,
// because the test that calls those tools never sets an argument to 0.
package divisor

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

type (
	request = mcp.CallToolRequest
	result  = mcp.CallToolResult
)

func text(parts ...any) (*result, error) { return mcp.NewToolResultText(fmt.Sprintln(parts...)), nil }

func share(total, parts int) int { return total / parts }

type page struct {
	Size int `json:"size,omitempty"`
}

type query struct {
	Page page `json:"page"`
}

const (
	requiredSize  = `{"type":"object","properties":{"size":{"type":"integer","minimum":1}},"required":["size"]}`
	defaultedSize = `{"type":"object","properties":{"size":{"type":"integer","minimum":1,"default":10}}}`
	optionalSize  = `{"type":"object","properties":{"size":{"type":"integer","minimum":1}}}`
)

// AddValidated adds tools to go-sdk, which validates a call and applies its defaults before a typed handler sees it.
func AddValidated(s *sdk.Server, total int) {
	sdk.AddTool(s, &sdk.Tool{Name: "minimum", InputSchema: json.RawMessage(requiredSize)},
		func(_ context.Context, _ *sdk.CallToolRequest, in page) (*sdk.CallToolResult, any, error) {
			return nil, page{total / in.Size}, nil
		})
	sdk.AddTool(s, &sdk.Tool{Name: "minimum_and_default", InputSchema: json.RawMessage(defaultedSize)},
		func(_ context.Context, _ *sdk.CallToolRequest, in page) (*sdk.CallToolResult, any, error) {
			return nil, page{total / in.Size}, nil
		})
	// A minimum does not apply to an argument that is left out.
	sdk.AddTool(s, &sdk.Tool{Name: "minimum_but_optional", InputSchema: json.RawMessage(optionalSize)},
		func(_ context.Context, _ *sdk.CallToolRequest, in page) (*sdk.CallToolResult, any, error) {
			return nil, page{total / in.Size}, nil // want `^error: .*"size" as a divisor, so it panics when that is left out; .* {}$`
		})
	sdk.AddTool(s, &sdk.Tool{Name: "nested"}, func(_ context.Context, _ *sdk.CallToolRequest, in query) (*sdk.CallToolResult, any, error) {
		return nil, page{total / in.Page.Size}, nil // want `^error: .*"page.size" as a divisor.* {"page":{"size":0}}$`
	})
}

// AddUnguarded adds the tools that panic. Their server does not validate calls.
func AddUnguarded(total int) *server.MCPServer {
	s := server.NewMCPServer("unguarded", "1")
	s.AddTool(mcp.NewTool("quotient", mcp.WithNumber("n", mcp.Required())), func(_ context.Context, r request) (*result, error) {
		return text(total / r.GetInt("n", 1)) // want `^error: .*uses the argument "n" as a divisor, so it panics when that is 0; .* {"n":0}$`
	})
	s.AddTool(mcp.NewTool("remainder", mcp.WithNumber("n")), func(_ context.Context, r request) (*result, error) {
		return text(total % r.GetInt("n", 0)) // want `^error: .*"n" as a divisor.* {"n":0}$`
	})
	s.AddTool(mcp.NewTool("assigned", mcp.WithNumber("n", mcp.Required())), func(_ context.Context, r request) (*result, error) {
		left := int64(total)
		left /= int64(r.GetFloat("n", 1)) // want `^error: .*"n" as a divisor.* {"n":0}$`
		return text(left)
	})
	s.AddTool(mcp.NewTool("helper", mcp.WithNumber("n", mcp.Required())), func(_ context.Context, r request) (*result, error) {
		return text(share(total, r.GetInt("n", 1))) // want `^error: .*"n" as a divisor.* {"n":0}$`
	})
	s.AddTool(mcp.NewTool("twice", mcp.WithNumber("n", mcp.Required())), func(_ context.Context, r request) (*result, error) {
		n := r.GetInt("n", 1)
		whole := total / n // want `"n" as a divisor`
		return text(whole, total%n)
	})
	s.AddTool(mcp.NewTool("parsed", mcp.WithString("n", mcp.Required())), func(_ context.Context, r request) (*result, error) {
		n, err := strconv.Atoi(r.GetString("n", ""))
		if err != nil {
			return nil, err
		}
		return text(total / n) // want `^error: .*"n" as a divisor.* {"n":"0"}$`
	})
	s.AddTool(mcp.NewTool("wrong_test", mcp.WithNumber("n", mcp.Required())), func(_ context.Context, r request) (*result, error) {
		n := r.GetInt("n", 1)
		if n < 0 {
			return mcp.NewToolResultError("n is negative"), nil
		}
		return text(total / n) // want `^error: .*"n" as a divisor.* {"n":0}$`
	})
	s.AddTool(mcp.NewTool("branch", mcp.WithString("mode"), mcp.WithNumber("n")), func(_ context.Context, r request) (*result, error) {
		if r.GetString("mode", "") != "split" {
			return text(total)
		}
		return text(total / r.GetInt("n", 1)) // want `^error: .*"n" as a divisor.* {"mode":"split","n":0}$`
	})
	s.AddTool(mcp.NewTool("unenforced", mcp.WithNumber("n", mcp.Required(), mcp.Min(1))), func(_ context.Context, r request) (*result, error) {
		return text(total / r.GetInt("n", 1)) // want `panics when that is 0, and the server is not seen to validate calls; .* {"n":0}$`
	})
	s.AddTool(mcp.NewTool("absent", mcp.WithNumber("n", mcp.Min(1))), func(_ context.Context, r request) (*result, error) {
		return text(total / r.GetInt("n", 0)) // want `^error: .*panics when that is left out; .* {}$`
	})
	s.AddTool(mcp.NewTool("pointer", mcp.WithNumber("n")), func(_ context.Context, r request) (*result, error) {
		var in struct{ N *int }
		if err := r.BindArguments(&in); err != nil {
			return nil, err
		}
		if in.N == nil {
			return text(total)
		}
		return text(total / *in.N) // want `^error: .*"n" as a divisor.* {"n":0}$`
	})
	return s
}

// AddGuarded adds the tools that get no finding.
func AddGuarded(s *server.MCPServer, total int) {
	s.AddTool(mcp.NewTool("tested", mcp.WithNumber("n", mcp.Required())), func(_ context.Context, r request) (*result, error) {
		n := r.GetInt("n", 0)
		if n == 0 {
			return nil, errors.New("n is 0")
		}
		return text(total / n)
	})
	s.AddTool(mcp.NewTool("clamped", mcp.WithNumber("n")), func(_ context.Context, r request) (*result, error) {
		return text(total / max(1, r.GetInt("n", 0)))
	})
	s.AddTool(mcp.NewTool("defaulted", mcp.WithNumber("n")), func(_ context.Context, r request) (*result, error) {
		n := r.GetInt("n", 0)
		if n <= 0 {
			n = 10
		}
		return text(total % n)
	})
	s.AddTool(mcp.NewTool("either", mcp.WithNumber("n")), func(_ context.Context, r request) (*result, error) {
		return text(total / cmp.Or(r.GetInt("n", 0), 10))
	})
	// This divisor is 0 for a small m, which is no fault of the clamped n.
	s.AddTool(mcp.NewTool("other_factor", mcp.WithNumber("n"), mcp.WithNumber("m")), func(_ context.Context, r request) (*result, error) {
		return text(total / (max(1, r.GetInt("n", 0)) * (r.GetInt("m", 10) / 10)))
	})
	s.AddTool(mcp.NewTool("float", mcp.WithNumber("n")), func(_ context.Context, r request) (*result, error) {
		return text(float64(total) / r.GetFloat("n", 0))
	})
	s.AddTool(mcp.NewTool("dividend", mcp.WithNumber("n")), func(_ context.Context, r request) (*result, error) {
		return text(r.GetInt("n", 0) / total)
	})
}

// Split divides by one of its two parameters.
//
//toolvet:tool
func Split(total, parts int) int {
	return total / parts // want `^error: .*"parts" as a divisor.* {"total":7,"parts":0}$`
}

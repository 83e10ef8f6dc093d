package framework_test

import (
	"fmt"
	"go/constant"
	"go/types"
	"strings"
	"testing"

	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/discover/framework"
	"github.com/toolvet/toolvet/internal/driver/drivertest"
	"github.com/toolvet/toolvet/internal/gosrc/srctest"
)

const program = `package main

import (
	"encoding/json"
	"os"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

var _, _ = os.Args, json.Valid

func main() {
	s := server.NewMCPServer("shop", "1")
	add := func(name string) { s.AddTool(mcp.NewTool(name), nil) }
	%s
	server.ServeStdio(s)
}

// validate takes longer than a helper may, and only decodes its argument.
func validate(schema []byte) error {
	err := json.Unmarshal(schema, new(any))
	for range 90_000 {
		for range 90_000 {
		}
	}
	return err
}
`

// TestServerHolds checks what becomes of tools on a server. What real servers list is compared in package e2e.
func TestServerHolds(t *testing.T) {
	for body, want := range map[string]string{
		`add("a"); add("b"); s.DeleteTools("a")`:                                                              "b",
		`add("a"); if len(os.Args) > 1 { s.DeleteTools("a") }`:                                                "a",
		`add("a"); if false { add("b") }`:                                                                     "a",
		`add("a"); s.GetTool(os.Args[1]).Handler(nil, mcp.CallToolRequest{})`:                                 "a",
		`add("a"); s.AddTool(mcp.NewTool("b", mcp.WithDescription(os.Args[1])), nil)`:                         "a b[description]",
		`_ = add; raw := []byte("{}"); validate(raw); s.AddTool(mcp.NewToolWithRawSchema("c", "", raw), nil)`: "c",
	} {
		var got []string
		for _, s := range fragment.Servers(drivertest.Run(t, fmt.Sprintf(program, body)).Fragments) {
			for _, e := range s.Tools {
				got = append(got, strings.TrimSuffix(fmt.Sprint(e.Name, e.Unresolved), "[]"))
			}
			if s.Name != "shop" {
				t.Errorf("%s: the server is named %q", body, s.Name)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %s", body, got, want)
		}
	}
}

func TestSpeller(t *testing.T) {
	pass := srctest.Pass(t, `package p
import "errors"
type Side int
var names = [...]string{"left", "right"}
func (s Side) MarshalText() ([]byte, error) {
	if int(s) >= len(names) { return nil, errors.New("no such side") }
	return []byte(names[s]), nil
}`)
	speller, side := framework.NewSpeller(pass), pass.Pkg.Scope().Lookup("Side").(*types.TypeName)
	if text, verdict := speller.Spell(side, constant.MakeInt64(1)); text != "right" || verdict != framework.Accepted {
		t.Errorf("1 gives %q, %v", text, verdict)
	}
	if _, verdict := speller.Spell(side, constant.MakeInt64(2)); verdict != framework.Refused {
		t.Errorf("2 gives %v", verdict)
	}
}

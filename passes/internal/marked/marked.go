// Package marked turns the signature of a marked function into its input and output schemas.
package marked

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/discover/marker"
	"github.com/toolvet/toolvet/internal/gosrc/source"
	"github.com/toolvet/toolvet/internal/gosrc/typeinfo"
	"github.com/toolvet/toolvet/internal/gosrc/typeref"
	"github.com/toolvet/toolvet/internal/schema"
	"github.com/toolvet/toolvet/manifest"
)

type deriver struct {
	*entry.Entry

	pass     *analysis.Pass
	marker   *marker.Marker
	options  schema.Options
	findings []finding.Finding
}

// Of returns the entry for a marked function, and the marker findings that only its signature shows.
func Of(pass *analysis.Pass, m *marker.Marker, index *typeinfo.Index, options marker.Options) (*entry.Entry, []finding.Finding) {
	e := m.Entry
	position := pass.Fset.Position(e.Pos)
	e.Source = manifest.Source{Package: pass.Pkg.Path(), Function: typeref.FuncName(e.Func), File: source.FileName(pass.Fset, e.Pos)}
	e.Line, e.Col, e.Key, e.InTest = position.Line, position.Column, typeref.FuncID(e.Func), source.InTest(pass.Fset, e.Pos)
	e.Binding = new(entry.Binding)
	s := &deriver{
		Entry: &e, pass: pass, marker: m,
		options: schema.Options{Dialect: schema.Native, Index: index, Package: pass.Pkg, Module: source.Module(pass)},
	}
	switch sig := e.Func.Signature(); {
	case sig.TypeParams().Len()+sig.RecvTypeParams().Len() > 0:
		s.problem(entry.Generic, nil)
	case sig.Recv() == nil && e.Func.Name() == "init" || e.Func.Name() == "_":
		s.problem(entry.Uncallable, nil)
	default:
		s.input()
		s.output()
		s.state()
		s.listed()
	}
	return &e, s.findings
}

// problem records what keeps the function from being called with JSON. The type may be nil.
func (s *deriver) problem(code entry.SignatureCode, t types.Type) {
	s.SignatureProblems = append(s.SignatureProblems, entry.SignatureProblem{Code: code, Type: t})
}

// mismatch records a directive or comment that does not match the function.
func (s *deriver) mismatch(f finding.Finding) { s.findings = append(s.findings, f) }

func (s *deriver) in(direction schema.Direction) schema.Options {
	opts := s.options
	opts.Direction = direction
	return opts
}

func (s *deriver) note(key string, result *schema.Result) {
	if result.Unresolved {
		s.Unresolved = append(s.Unresolved, key)
	}
}

func (s *deriver) state() {
	if s.marker.StateType == nil {
		return
	}
	result := schema.Of(s.marker.StateType, s.in(schema.Input))
	s.StateSchema = result.Schema.Raw()
	s.note("state_schema", result)
	s.State = result
}

// protocolTypes are the parameters and results that an MCP SDK supplies and consumes.
var protocolTypes = []string{
	"github.com/modelcontextprotocol/go-sdk/mcp.ServerRequest",
	"github.com/modelcontextprotocol/go-sdk/mcp.CallToolResult",
	"github.com/mark3labs/mcp-go/mcp.CallToolRequest",
	"github.com/mark3labs/mcp-go/mcp.CallToolResult",
}

func (s *deriver) isProtocol(v *types.Var) bool {
	name := typeref.Name(typeref.Deref(v.Type()))
	is := slices.Contains(protocolTypes, name)
	// The registry serves through the official SDK, and so can supply its pointers for a call of a tool.
	isSupplied := strings.HasPrefix(name, "github.com/modelcontextprotocol/") && typeref.Deref(v.Type()) != v.Type() && strings.Contains(v.Type().String(), "CallTool")
	s.Binding.UsesProtocolTypes, s.Binding.RegistryCannotCall = s.Binding.UsesProtocolTypes || is, s.Binding.RegistryCannotCall || is && !isSupplied
	return is
}

// holds reports whether a variable of type holder can hold the JSON of a value of type t.
func holds(holder, t types.Type) bool {
	if name := typeref.Name(holder); name == "encoding/json.RawMessage" || name == "encoding/json/jsontext.Value" {
		return true
	}
	if m, ok := holder.Underlying().(*types.Map); ok && types.IsInterface(m.Elem()) && schema.JSONType(m.Key()) == "string" {
		return schema.JSONType(typeref.Deref(t)) == "object"
	}
	return types.AssignableTo(t, holder) || types.AssignableTo(types.NewPointer(t), holder) || types.AssignableTo(typeref.Deref(t), holder)
}

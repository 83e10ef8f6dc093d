package marked

import (
	"go/types"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/gosrc/doctext"
	"github.com/toolvet/toolvet/internal/gosrc/typeinfo"
	"github.com/toolvet/toolvet/internal/gosrc/typeref"
	"github.com/toolvet/toolvet/internal/schema"
	"github.com/toolvet/toolvet/internal/support/spell"
)

var errorType = types.Universe.Lookup("error").Type()

// isError also takes a pointer to a concrete error.
func isError(t types.Type) bool {
	return types.Implements(t, errorType.Underlying().(*types.Interface)) && (types.IsInterface(t) || typeref.Deref(t) != t)
}

func (s *deriver) output() {
	results := slices.DeleteFunc(slices.Collect(s.Func.Signature().Results().Variables()), s.isProtocol)
	if n := len(results); n > 0 && isError(results[n-1].Type()) {
		results = results[:n-1]
	}
	if slices.ContainsFunc(results, func(v *types.Var) bool { return types.Identical(v.Type(), errorType) }) {
		s.problem(entry.ErrorNotLast, nil)
		return
	}
	var t types.Type
	if len(results) == 1 {
		t = s.delivered(results[0].Type())
	}
	describedEach := false
	switch declared := s.marker.OutputType; {
	case declared != nil:
		if s.Kind != kinds.Graph && !s.Binding.UsesProtocolTypes && (t == nil || !holds(t, declared)) {
			s.problem(entry.OutputNotReturned, declared)
		}
		s.Output = schema.Of(declared, s.in(schema.Output))
	case len(results) > 1:
		fields := s.resultFields(results)
		describedEach = s.describeResults(fields)
		s.Output = schema.OfParams(fields, s.in(schema.Output))
	case t == nil, s.Binding.UsesProtocolTypes && types.IsInterface(t): // to an MCP SDK, any means no structured output
		if s.marker.Doc.Returns != "" && s.Description == s.marker.Doc.Description { // there is no schema to hold it
			s.Description = strings.TrimSpace(s.Description + "\n\nReturns: " + s.marker.Doc.Returns)
		}
		return
	case !s.checkResult(t):
		return
	default:
		s.Output = schema.Of(t, s.in(schema.Output))
	}
	if s.marker.Doc.Returns != "" && s.Output.Schema != nil && !describedEach {
		schema.Describe(s.Output.Schema, s.marker.Doc.Returns)
	}
	s.OutputSchema = s.Output.Schema.Raw()
	s.note("output_schema", s.Output)
}

// delivered returns the type of value that a result delivers, later or item by item.
func (s *deriver) delivered(t types.Type) types.Type {
	if ch, ok := t.Underlying().(*types.Chan); ok && ch.Dir() == types.RecvOnly {
		s.Async = true
		if types.Identical(ch.Elem(), errorType) {
			return nil // it delivers only whether the call failed
		}
		return ch.Elem()
	}
	name := typeref.Name(t)
	if name != "iter.Seq" && name != "iter.Seq2" {
		return t
	}
	args := types.Unalias(t).(*types.Named).TypeArgs()
	if name == "iter.Seq2" && !types.Identical(args.At(1), errorType) {
		return t
	}
	s.Stream = true
	return args.At(0)
}

// checkResult reports whether a result has a JSON form at all.
func (s *deriver) checkResult(t types.Type) bool {
	if schema.JSONType(t) != "" || types.IsInterface(t) || typeref.Deref(t) != t {
		return true
	}
	if schema.Of(t, s.in(schema.Output)).Serializable() {
		return true // it has a marshaler
	}
	s.problem(entry.ResultNotJSON, t)
	return false
}

func (s *deriver) resultFields(results []*types.Var) []*schema.Field {
	syntax, comments := s.comments(s.marker.Decl.Type.Results)
	var fields []*schema.Field
	for _, v := range results {
		if v.Name() == "" || v.Name() == "_" {
			s.problem(entry.UnnamedResults, nil)
			break
		}
		if s.checkResult(v.Type()) {
			f := &schema.Field{Var: v, Name: v.Name(), Path: v.Name(), Field: typeinfo.Field{Editable: true, Syntax: syntax[v]}}
			f.Doc = comments[syntax[v]]
			fields, s.Binding.Results = append(fields, f), append(s.Binding.Results, v.Name())
		}
	}
	return fields
}

// describeResults applies a Returns: section that has an entry for each result, and reports whether it has.
func (s *deriver) describeResults(fields []*schema.Field) bool {
	names := s.Binding.Results
	if !slices.ContainsFunc(s.marker.Doc.Results, func(arg doctext.Arg) bool { return slices.Contains(names, arg.Name) }) {
		return false
	}
	results := slices.Collect(s.Func.Signature().Results().Variables())
	for _, arg := range s.marker.Doc.Results {
		if i := slices.Index(names, arg.Name); i >= 0 {
			fields[i].Description = arg.Description
		} else if spell.Nearest(arg.Name, names) != "" && !slices.ContainsFunc(results, func(v *types.Var) bool { return v.Name() == arg.Name }) {
			s.mismatch(s.marker.StrayEntry(arg, "Returns:", "results", names)) // any other may be about the error
		}
	}
	return true
}

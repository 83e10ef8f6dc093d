package marked

import (
	"cmp"
	"go/types"
	"slices"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/gosrc/typeref"
	"github.com/toolvet/toolvet/internal/output/provider"
	"github.com/toolvet/toolvet/internal/support/uri"
	"github.com/toolvet/toolvet/manifest"
)

// This file derives what a server lists for a marked prompt or resource.

func (s *deriver) listed() {
	if s.Kind.IsCallable() {
		return
	}
	s.Binding.RegistryCannotCall = s.Binding.UsesProtocolTypes // the registry supplies only a tool's request
	if s.Kind == kinds.Prompt {
		s.prompt()
		return
	}
	if s.Output == nil && s.SignatureProblems == nil {
		s.problem(entry.ResourceResult, nil)
	}
	s.MIMEType = cmp.Or(s.MIMEType, provider.ContentOf(&s.Entry.Entry).MIMEType())
	if uri.Check(s.URITemplate) == nil && s.Input.Schema != nil {
		s.matchVariables()
	}
}

func (s *deriver) prompt() {
	required := s.Input.Schema.Required()
	for _, m := range s.Input.Schema.Get("properties").Pairs() {
		argument := manifest.Argument{Name: m.Key, Title: m.Value.Get("title").Str(), Description: m.Value.Get("description").Str(), Required: required[m.Key]}
		s.Arguments = append(s.Arguments, argument)
	}
	results := s.Func.Signature().Results()
	isMessages := results.Len() > 0 && holdsMessages(results.At(0).Type()) && s.Binding.Results == nil
	if !isMessages && s.SignatureProblems == nil {
		s.problem(entry.PromptResult, nil)
	}
	s.Output, s.OutputSchema = nil, nil // every prompt has the same
}

func holdsMessages(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Slice:
		return typeref.Name(u.Elem()) == "github.com/toolvet/toolvet/registry.Message"
	case *types.Basic:
		return u.Kind() == types.String
	}
	return false
}

// matchVariables pairs the variables of the URI with the function's arguments.
func (s *deriver) matchVariables() {
	var arguments, variables []string
	for _, m := range s.Input.Schema.Get("properties").Pairs() {
		arguments = append(arguments, m.Key)
	}
	found := len(s.findings)
	for _, v := range uri.Variables(s.URITemplate) {
		variables = append(variables, v.Name)
		if !slices.Contains(arguments, v.Name) {
			s.mismatch(s.marker.UnknownVariable(v.Name, arguments))
		}
	}
	for _, name := range arguments {
		if !slices.Contains(variables, name) && len(s.findings) == found { // a misspelled variable is one fault
			s.mismatch(s.marker.UnboundArgument(name))
		}
	}
}

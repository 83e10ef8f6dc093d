package protocol

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/handling"
	"github.com/toolvet/toolvet/passes/calls"
)

// This file has the rules about results that MCP does not allow.

// noResult finds a handler of mcp-go's that returns nil and no error. go-sdk answers that with empty content.
func noResult(h *calls.Handler) []finding.Finding {
	if !h.AnswersDirectly() || h.Entry.Source.Framework != "mcp-go" {
		return nil
	}
	return h.Outcomes(rule.ProtocolNoResult, func(o handling.Outcome) *calls.Fault {
		if o.Kind != handling.NoResult {
			return nil
		}
		return &calls.Fault{
			At: o.Location, Happens: "returns nil, nil",
			Text: "returns neither a result nor an error, which is no valid answer; return a result, even if it only says that there is nothing",
		}
	})
}

// doubleBase64 finds content whose data is encoded twice. go-sdk's fields are bytes, which it encodes. mcp-go's are strings, which are encoded already.
func doubleBase64(h *calls.Handler) []finding.Finding {
	return h.Outcomes(rule.ProtocolDoubleBase64, func(o handling.Outcome) *calls.Fault {
		for _, content := range o.Result.All() {
			for _, field := range content.Parts {
				if field.Name != "Data" && field.Name != "Blob" || !strings.Contains(content.Type.Deref().Name, "Content") {
					continue
				}
				isTwice := func(v *handling.Value) bool {
					return v.Base64 > 1 || v.Base64 == 1 && v.Type != nil && v.Type.IsBytes()
				}
				if slices.ContainsFunc(slices.Collect(field.Cases()), isTwice) {
					name := content.Type.Deref().Name + "." + field.Name
					return &calls.Fault{
						At: content.Made, Happens: "puts encoded data into " + name,
						Text: "encodes the data of " + name + " as base64 twice, so a client cannot read it; encode it once fewer",
					}
				}
			}
		}
		return nil
	})
}

// wrongRole finds a prompt's message whose role MCP lacks, as "system" is.
func wrongRole(h *calls.Handler) []finding.Finding {
	if h.Entry.Kind != kinds.Prompt {
		return nil
	}
	return h.Outcomes(rule.ProtocolRole, func(o handling.Outcome) *calls.Fault {
		for _, message := range cmp.Or(o.Result, o.Output).All() {
			if message.Type == nil {
				continue
			}
			t := message.Type.Deref()
			isOwn := t.QualifiedName() == "github.com/toolvet/toolvet/registry.Message"
			for role := range message.Part("Role").Cases() {
				name := role.Constant.Str()
				isAllowed := name == "user" || name == "assistant" || isOwn && name == ""
				if (isOwn || t.Name == "PromptMessage") && role.Constant != nil && !isAllowed {
					return &calls.Fault{
						At: message.Made, Subject: strconv.Quote(name), Happens: "makes the message",
						Text: "has a message with the role " + strconv.Quote(name) + ", which MCP lacks, so a client refuses the prompt; use user or assistant",
					}
				}
			}
		}
		return nil
	})
}

// noContents finds a read that succeeds with nil for its contents. An empty list is valid, for a resource that exists and has nothing in it.
func noContents(h *calls.Handler) []finding.Finding {
	if !h.Entry.Kind.HasURI() || h.Entry.Marked() {
		return nil
	}
	return h.Outcomes(rule.ProtocolNoContents, func(o handling.Outcome) *calls.Fault {
		isNil := o.Kind == handling.NoResult || o.Result.Part("Contents").IsNil() && (o.Result.Part("InputRequests") == nil || o.Result.Part("InputRequests").IsNil())
		if !isNil {
			return nil
		}
		return &calls.Fault{
			At: o.Location, Happens: "returns nil contents",
			Text: "succeeds with nil for its contents, which is no valid answer; return a list, or the error for a resource that is not found",
		}
	})
}

package handling

import (
	"regexp"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
)

// This file judges what a handler returns.

// judge notes whether a call may succeed, and what is wrong with the results if it does.
func (r *run) judge(results eval.Value) {
	m, types := r.m, r.signature.Results
	result := func(i int) eval.Value {
		if len(types) == 1 {
			return results
		}
		return m.Extract(results, i)
	}
	noError := r.hasNoError(results, r.signature)
	if m.May(noError, false) {
		r.noteRawErrors(result(len(types) - 1))
	}
	m.If(noError, func() eval.Value {
		isProtocol := len(types) > 0 && isResult(types[0])
		for i, t := range types {
			if r.isGeneral && t.Name != "error" && (i > 0 || !isProtocol) {
				r.keep(r.holdingsOf(result(i)), result(i))
			}
		}
		if r.isGeneral && r.tool.Kind == kinds.Prompt && len(types) > 0 {
			r.judgeMessages(result(0))
		}
		if !isProtocol {
			r.succeeds = true
			return nil
		}
		isTyped := len(types) == 3 // go-sdk then makes the structured content from the second
		r.judgeResults(result(0), isTyped)
		if isTyped && r.succeeds && r.isGeneral && (types[1].Kind == ir.Interface || r.tool.Output == nil) {
			r.judgeStructured(m.Box(types[1], result(1)), r.start())
		}
		return nil
	}, func() eval.Value { return nil })
}

// hasNoError returns the boolean that says whether the results of a function have no error among them.
func (r *run) hasNoError(results eval.Value, signature *ir.Detail) eval.Value {
	switch last := len(signature.Results) - 1; {
	case last < 0 || signature.Results[last].Name != "error":
		return eval.True
	case last == 0:
		return r.m.IsZeroValue(results)
	default:
		return r.m.IsZeroValue(r.m.Extract(results, last))
	}
}

// judgeResults judges each CallToolResult that a pointer may lead to.
func (r *run) judgeResults(pointer eval.Value, isTyped bool) {
	for _, v := range r.m.Alternatives(pointer) {
		_, isMade := v.(*eval.Pointer)
		switch {
		case isMade:
			for _, s := range r.m.Alternatives(r.m.Load(v)) {
				r.judgeResult(s, isTyped)
			}
		case isTyped || !eval.IsZero(v):
			r.succeeds = true
			r.use(v)
		default:
			r.noteNoResult()
		}
	}
}

func (r *run) judgeResult(v eval.Value, isTyped bool) {
	m := r.m
	isError := m.Field(v, "IsError")
	if m.May(isError, false) {
		r.succeeds = true
		if r.isGeneral {
			r.keep(r.holdingsOf(v), v)
		}
	}
	s, ok := v.(*eval.Struct)
	if !ok || s.Origin == nil || m.May(isError, true) || !r.isGeneral {
		return
	}
	content := m.Items(s.Get("Content")).List
	for _, item := range content {
		if at, ok := r.texts[r.textOf(item.Value)]; ok && len(content) == 1 && !validates.MatchString(r.tool.Name+" "+r.tool.Description) {
			r.note(entry.ErrorAsSuccess, "", at, "", "")
			return
		}
	}
	hasStructured := slices.ContainsFunc(s.Names, func(name string) bool { return strings.Contains(name, "Structured") && !eval.IsZero(m.Field(s, name)) })
	at := r.inHandler(spot{s.Origin.Site, s.Origin.Stack})
	switch {
	case isTyped && len(content) > 0 && isEmptyStruct(r.signature.Results[1]):
		r.note(entry.EmptyOutput, "", spot{}, "", "")
	case isTyped:
	case hasStructured:
		r.judgeStructured(m.Field(s, "StructuredContent"), at)
	case r.output != nil && len(content) > 0:
		r.note(entry.TextOnly, "", at, "", "")
	}
}

// validates matches the name or the description of a tool whose work is to find errors, so that to tell of one is a success.
var validates = regexp.MustCompile(`(?i)^(\w+_)?(check|validate|verify|lint|test|ping|diagnose|compile|parse)|\b(whether|validates|valid)\b|health|status`)

func isEmptyStruct(t *ir.Type) bool {
	return t.Kind == ir.Struct && len(t.Detail().Fields) == 0 && !hasOwnForm(t)
}

// inHandler returns the call that leads from a handler to a spot in one of its helpers.
func (r *run) inHandler(at spot) spot {
	owner := r.ownerOf(at)
	for stack := at.stack; stack != nil && stack.Func != owner; stack = stack.Caller {
		at = spot{stack.Call, stack.Caller}
	}
	return at
}

// textOf returns the text of a piece of content.
func (r *run) textOf(content eval.Value) eval.Value {
	boxed, ok := content.(*eval.Interface)
	if !ok {
		return nil
	}
	v := boxed.Value
	if _, ok := v.(*eval.Pointer); ok {
		v = r.m.Load(v)
	}
	return r.m.Field(v, "Text")
}

// judgeStructured compares structured content with the output schema, or with the protocol if there is none.
func (r *run) judgeStructured(content eval.Value, at spot) {
	for _, v := range r.m.Alternatives(content) {
		boxed, ok := v.(*eval.Interface)
		if !ok {
			continue
		}
		// An output schema whose root is no object is a fault of its own.
		expectsObject := r.output == nil && r.tool.Known("output_schema") || r.output.HasType("object")
		if kind := jsonKind(boxed.Type); kind != "" && kind != "object" && expectsObject {
			r.note(entry.ResultNotObject, "", at, spell(boxed.Type), kind)
			continue
		}
		d := disagree(boxed.Type, r.output, "", true)
		if keys, known := r.keysOf(boxed); known && d == nil {
			d = disagreeOnKeys(keys, nil, r.output, "")
		}
		if d != nil && r.tool.Output.Describes(boxed.Type.Deref().QualifiedName()) {
			continue // what a reflector gets wrong about its own type is for the sdkschema check
		} else if d != nil {
			r.note(d.code, d.path, at, d.have, d.want)
		}
	}
}

// keysOf returns the keys that a map may have, and whether they are all known.
func (r *run) keysOf(boxed *eval.Interface) (keys []string, known bool) {
	if _, isMap := r.m.Resolve(boxed.Value).(*eval.Map); !isMap || hasOwnForm(boxed.Type) || boxed.Type.Detail().Key.Kind != ir.String {
		return nil, false
	}
	for _, pair := range r.m.Pairs(boxed.Value) {
		key, known := eval.Text(pair.Key)
		if !known {
			return nil, false
		}
		keys = append(keys, key)
	}
	return keys, true
}

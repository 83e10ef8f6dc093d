package framework

import (
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/discover/track"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/library"
)

// This file is for libraries that have no server, and send their tools with each request.

// trackSent follows a struct with a Name, a Description, and an input schema in the given field.
func (env *env) trackSent(typeName, library, input string) {
	env.Track(typeName, &track.Form{Kind: kinds.Tool, Library: library, Read: func(r *track.Reader, v eval.Value) {
		r.Description = r.ReadText("description", r.Machine.Field(v, "Description"))
		r.ReadInput(r.EncodeField(v, input))
		r.Strict = r.ReadFlag("strict", r.Machine.Field(v, "Strict"))
	}})
}

// sends stands in for any function of such a library. The tools that it is given have reached it.
func (env *env) sends(c *eval.Call) eval.Value {
	tools := env.ToolsIn(c.Machine, c.Args...)
	for _, tool := range tools {
		_, f := env.FormOf(tool)
		env.Register(c.Machine, f, tool, nil, track.None)
	}
	if tools != nil { // a request is only read, and its tools may be sent again
		return c.Result()
	}
	return c.Unfollowed()
}

// forwardedTool returns the library's own value for a tool that has been registered.
// What code reads back from it, to hand to another library, is no new tool.
func forwardedTool(c *eval.Call) eval.Value {
	u := library.Something(c)
	u.Why.What, u.Why.Kind = "tools that are registered elsewhere", eval.Forwarded
	return u
}

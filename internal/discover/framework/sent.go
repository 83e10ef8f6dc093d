package framework

import (
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/discover/track"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/library"
)

// This file has what the models of libraries without a server share. Such a library sends its tools with each request:
//
//	tool := openai.FunctionDefinition{Name: "search"}   // trackSent tracks this type
//	client.CreateChatCompletion(ctx, request)           // sends registers each tool that request can reach

// trackSent tracks a struct type with the fields Name, Description and perhaps Strict. input names the field that holds
// its input schema, and library is the framework's name in the entries.
func (env *env) trackSent(typeName, library, input string) {
	env.Track(typeName, &track.Form{Kind: kinds.Tool, Library: library, Read: func(r *track.Reader, v eval.Value) {
		r.Description = r.ReadText("description", r.Machine.Field(v, "Description"))
		r.ReadInput(r.EncodeField(v, input))
		r.Strict = r.ReadFlag("strict", r.Machine.Field(v, "Strict"))
	}})
}

// registerSentTools is the fallback for the functions of such a library. It registers each tool that the arguments can reach. A
// call with no tools is treated as one that is not followed.
func (env *env) registerSentTools(c *eval.Call) eval.Value {
	tools := env.ToolsIn(c.Machine, c.Args...)
	for _, tool := range tools {
		_, f := env.FormOf(tool)
		env.Register(c.Machine, f, tool, nil, track.None)
	}
	if tools != nil { // the library only reads a request, so nothing escapes and the tools can be sent again
		return c.Result()
	}
	return c.Unfollowed()
}

// registeredToolValue returns the result of a constructor that has registered a tool: an unknown value that is not nil, and
// whose cause is [eval.Forwarded]. If the program reads a definition back from that value and hands it to another
// library, [track.Env.Register] ignores it, since it is no new tool.
func registeredToolValue(c *eval.Call) eval.Value {
	u := library.Something(c)
	u.Why.What, u.Why.Kind = "tools that are registered elsewhere", eval.Forwarded
	return u
}

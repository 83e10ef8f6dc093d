package framework

import (
	"go/types"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/discover/marker"
	"github.com/toolvet/toolvet/internal/discover/track"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/gosrc/typeref"
	"github.com/toolvet/toolvet/internal/schema"
)

// This file makes a builtin for each function that has a register directive. The directive says which parameters hold a
// tool's name and description, and which type parameters give its schemas. The builtin registers a tool from those at
// each call, and the function's own code is not evaluated. Package track handles a directive on a type, in declared.go.

// installWrappers defines the builtin for each function with a register directive.
func (env *env) installWrappers() {
	for id, w := range env.Wrappers {
		f := track.PlainForm(kinds.Kind(w.Kind), track.WrapperLibrary)
		dot := strings.LastIndexByte(id, '.')
		if w.Members != nil {
			continue
		}
		env.DefineGoals(id[:dot], map[string]eval.Builtin{id[dot+1:]: func(c *eval.Call) eval.Value {
			description := track.None
			if w.Description >= 0 {
				description = c.Arg(w.Description)
			}
			tool := track.Plain(c.Arg(w.Name), description, env.wrapperSchema(c, w, w.Input, schema.Input), env.wrapperSchema(c, w, w.Output, schema.Output))
			env.Register(c.Machine, f, tool, nil, track.None)
			return c.Result()
		}})
	}
}

// wrapperSchema derives the schema of one of the call's type arguments, in the dialect that the directive names. It
// returns [track.None] if typeArg is -1, which means that the directive names no type parameter.
func (env *env) wrapperSchema(c *eval.Call, w *marker.Wrapper, typeArg int, direction schema.Direction) eval.Value {
	if typeArg < 0 {
		return track.None
	}
	var dialect schema.Dialect = schema.Invopop{Library: "invopop/jsonschema", V014: env.AtLeast(invopopModule, "v0.14.0"), RequiredByTag: w.RequiredByTag}
	if w.Dialect == "google" {
		dialect = env.googleDialect("google/jsonschema-go", "returns an error")
	}
	return env.AsValue(c.Machine, env.Derive(c.Machine, c.Type(typeArg), [3]any{track.WrapperLibrary, dialect, direction}, func(t types.Type) *track.Derived {
		return env.Infer(typeref.Deref(t), dialect, direction)
	}))
}

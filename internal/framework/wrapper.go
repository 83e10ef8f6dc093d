package framework

import (
	"go/types"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/gosrc/typeref"
	"github.com/toolvet/toolvet/internal/marker"
	"github.com/toolvet/toolvet/internal/schema"
)

// wrapperLibrary is the framework of what a register directive defines.
const wrapperLibrary = "register"

// installWrappers describes each function with a register directive as its directive does.
func (env *env) installWrappers() {
	for id, w := range env.Wrappers {
		f := plainForm(entry.Kind(w.Kind), wrapperLibrary)
		dot := strings.LastIndexByte(id, '.')
		env.define(id[:dot], map[string]eval.Builtin{id[dot+1:]: func(c *eval.Call) eval.Value {
			description := none
			if w.Description >= 0 {
				description = c.Arg(w.Description)
			}
			tool := plain(c.Arg(w.Name), description, env.wrapperSchema(c, w, w.Input, schema.Input), env.wrapperSchema(c, w, w.Output, schema.Output))
			env.register(c.Machine, f, tool, nil, none)
			return c.Result()
		}})
	}
}

func (env *env) wrapperSchema(c *eval.Call, w *marker.Wrapper, typeArg int, direction schema.Direction) eval.Value {
	if typeArg < 0 {
		return none
	}
	var dialect schema.Dialect = schema.Invopop{Library: "invopop/jsonschema", V014: env.atLeast(invopopModule, "v0.14.0"), RequiredByTag: w.RequiredByTag}
	if w.Dialect == "google" {
		dialect = env.google("google/jsonschema-go", "returns an error")
	}
	return env.asValue(c.Machine, env.derive(c.Machine, c.Type(typeArg), [3]any{wrapperLibrary, dialect, direction}, func(t types.Type) *derived {
		return env.infer(typeref.Deref(t), dialect, direction)
	}))
}

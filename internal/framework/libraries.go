package framework

import (
	"go/types"

	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/schema"
)

// The schema libraries that frameworks and their users build on.
const (
	googleModule   = "github.com/google/jsonschema-go"
	googlePackage  = googleModule + "/jsonschema"
	googleSchema   = googlePackage + ".Schema"
	invopopModule  = "github.com/invopop/jsonschema"
	einoForkModule = "github.com/eino-contrib/jsonschema"
)

var (
	schemaLibraries = framework{googleModule, []string{googlePackage}, installGoogle}
	invopopLibrary  = framework{invopopModule, nil, func(env *Env) { installInvopop(env, invopopModule) }}
	einoFork        = framework{einoForkModule, nil, func(env *Env) { installInvopop(env, einoForkModule) }}
)

// google describes the release of google/jsonschema-go that is in use.
func (env *Env) google(library, failure string) schema.Google {
	return schema.Google{
		Library: library, Failure: failure,
		Bounds: env.atLeast(googleModule, "v0.4.0"), TextKeys: env.atLeast(googleModule, "v0.4.3"),
	}
}

func installGoogle(env *Env) {
	env.Model.Parts = append(env.Model.Parts, googleSchema)
	env.Model.Helpers[googlePackage+".Ptr"] = pointerTo
	env.define(googlePackage, map[string]eval.Builtin{
		"For": func(c *eval.Call) eval.Value {
			if options, ok := c.Freeze(c.Arg(0)).(*eval.Compound); c.Arg(0) != (eval.Nil{}) && (!ok || len(options.Keys) > 0) {
				return c.Unknown()
			}
			dialect := env.google("google/jsonschema-go", "returns an error")
			derive := func(direction schema.Direction) *eval.Schema {
				return c.Derive(0, "For "+direction.String(), func(t types.Type) *eval.Schema { return env.infer(t, dialect, direction) })
			}
			// The schema is the same either way, but what is wrong with it is not.
			both := *derive(schema.Input)
			both.AsOutput = derive(schema.Output).Result
			return withoutError(c.New(&both))
		},
	})
	env.Model.Helpers["encoding/json.Marshal"] = func(c *eval.Call) eval.Value {
		tree := Encode(c.Freeze(c.Arg(0)))
		if tree == nil {
			return c.Unknown(c.Arg(0))
		}
		return withoutError(&eval.Const{Kind: eval.KindString, Text: tree.String(), Form: eval.Bytes})
	}
}

func installInvopop(env *Env, module string) {
	env.Model.Parts = append(env.Model.Parts, module+".Schema")
	newMap := func(c *eval.Call) eval.Value { return c.New(eval.Map()) }
	env.Model.Helpers[module+".NewProperties"] = newMap
	for _, ordered := range []string{"github.com/pb33f/ordered-map/v2", "github.com/wk8/go-ordered-map/v2"} {
		env.Model.Helpers[ordered+".New"] = func(c *eval.Call) eval.Value {
			if options, known := c.Elems(c.Arg(0)); !known || len(options) > 0 {
				return c.Unknown()
			}
			return newMap(c)
		}
		env.Model.Helpers[ordered+".OrderedMap.Set"] = func(c *eval.Call) eval.Value {
			c.Store(c.Element(c.Arg(0), c.Arg(1)), c.Arg(2))
			return c.Unknown()
		}
	}
}

func pointerTo(c *eval.Call) eval.Value { return c.New(c.Arg(0)) }

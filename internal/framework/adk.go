package framework

import (
	"go/types"

	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/library"
	"github.com/toolvet/toolvet/internal/schema"
)

// The function tools of Google's Agent Development Kit.
const adkModule = "google.golang.org/adk"

var adkPackages = within([]string{adkModule, adkModule + "/v2"}, "/tool/functiontool")

var adk = framework{module: adkModule, packages: adkPackages, install: func(env *env) {
	tool := plainForm(kinds.Tool, "adk")
	dialect := env.google("the ADK", "returns an error")
	dialect.Validates = true
	newTool := func(c *eval.Call) eval.Value {
		config := c.Arg(0)
		schemaOf := func(direction schema.Direction, field string) eval.Value {
			return c.Each(c.Field(config, field), func(given eval.Value) eval.Value {
				if given != none {
					return c.Box(c.Signature.Detail().Params[0].Field(field).Type, given)
				}
				return env.asValue(c.Machine, env.derive(c.Machine, c.Type(int(direction)), [2]any{adkModule, direction}, func(t types.Type) *derived {
					return env.infer(t, dialect, direction)
				}))
			})
		}
		v := plain(c.Field(config, "Name"), c.Field(config, "Description"), schemaOf(schema.Input, "InputSchema"), schemaOf(schema.Output, "OutputSchema"))
		env.register(c.Machine, tool, v, nil, c.Arg(1))
		return library.OK(forwardedTool(c))
	}
	for _, pkg := range adkPackages {
		env.define(pkg, map[string]eval.Builtin{"New": newTool})
	}
}}

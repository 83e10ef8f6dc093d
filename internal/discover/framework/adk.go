package framework

import (
	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/discover/track"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/eval/library"
	"github.com/toolvet/toolvet/internal/schema"
)

// This file is the model of the function tools of Google's Agent Development Kit (ADK):
//
//	functiontool.New(functiontool.Config{Name: "search", Description: "..."}, handler)
//
// The call registers the tool. A schema that the Config lacks is derived from the call's type arguments, by the rules
// of google/jsonschema-go.

// adkModule is the module path of the ADK.
const adkModule = "google.golang.org/adk"

var adkPackages = importPaths([]string{adkModule, adkModule + "/v2"}, "/tool/functiontool")

var adk = framework{module: adkModule, packages: adkPackages, install: installADK, surface: surface{tools: []string{"Tool"}, options: []string{"Config"}}}

// adkLongRunning is the paragraph that the ADK adds to the description of a long-running tool.
const adkLongRunning = "NOTE: This is a long-running operation. " +
	"Do not call this tool again if it has already returned some intermediate or pending status."

// refusedInputField is a field that the model adds to a definition. It holds the name of the input type if the ADK refuses
// that type, so that readADK can record the failure.
const refusedInputField = "refused"

func installADK(env *env) {
	tool := &track.Form{Kind: kinds.Tool, Library: "adk", Read: readADK}
	dialect := env.googleDialect("the ADK", "returns an error")
	dialect.Validates = true
	// schemaOf returns the schema in a field of the Config, or else derives it. The direction is also the index of the
	// type argument.
	schemaOf := func(c *eval.Call, direction schema.Direction, field string) eval.Value {
		return c.Each(c.Field(c.Arg(0), field), func(given eval.Value) eval.Value {
			if given != track.None {
				return c.Box(c.Signature.Detail().Params[0].Field(field).Type, given)
			}
			return env.AsValue(c.Machine, env.DeriveArg(c, int(direction), dialect, direction))
		})
	}
	register := func(c *eval.Call, output eval.Value) eval.Value {
		config := c.Arg(0)
		v := track.Plain(c.Field(config, "Name"), c.Field(config, "Description"), schemaOf(c, schema.Input, "InputSchema"), output)
		if env.AtLeast(adkModule, "v0.3.0") && !isStructOrMap(c.Type(0)) {
			v = v.With(refusedInputField, eval.String(eval.ShortName(c.Type(0).ID())))
		}
		env.Register(c.Machine, tool, v.With("IsLongRunning", c.Field(config, "IsLongRunning")), nil, c.Arg(1))
		return library.OK(registeredToolValue(c))
	}
	for _, pkg := range adkPackages {
		env.DefineGoals(pkg, map[string]eval.Builtin{
			"New":          func(c *eval.Call) eval.Value { return register(c, schemaOf(c, schema.Output, "OutputSchema")) },
			"NewStreaming": func(c *eval.Call) eval.Value { return register(c, track.None) },
		})
	}
}

// isStructOrMap reports whether a type is, or points to, a struct or a map. A type parameter or a named pointer type is
// taken to be one.
func isStructOrMap(t *ir.Type) bool {
	for t.Kind == ir.Pointer && t.Name == "" {
		t = t.Elem()
	}
	return t.Kind == ir.Struct || t.Kind == ir.Map || t.Kind == ir.Param || t.Kind == ir.Pointer
}

// readADK reads a tool of the ADK, and adds the ADK's note to the description of a long-running one.
func readADK(r *track.Reader, v eval.Value) {
	track.ReadPlain(r, v)
	if r.ReadFlag("description", r.Machine.Field(v, "IsLongRunning")) && r.Known("description") {
		if r.Description != "" {
			r.Description += "\n\n"
		}
		r.Description += adkLongRunning
	}
	if refused, _ := eval.Text(r.Machine.Field(v, refusedInputField)); refused != "" {
		r.Failures = append(r.Failures, entry.Failure{Code: entry.InputNotStruct, Detail: refused})
	}
}

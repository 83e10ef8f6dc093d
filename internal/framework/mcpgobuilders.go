package framework

import (
	"go/types"
	"slices"

	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/schema"
)

// The builders of mcp-go act on values that are shaped like its own types, so
// that options that users write by hand mix with them.

// option makes a builtin that returns a function of one argument, the target.
func option(apply func(c *eval.Call, args []eval.Value, target eval.Value)) eval.Builtin {
	return func(maker *eval.Call) eval.Value {
		return &eval.Option{Apply: func(c *eval.Call) eval.Value {
			apply(c, maker.Args, c.Arg(0))
			return nil
		}}
	}
}

// sets makes an option that stores its argument at a path within the target.
func sets(path ...string) eval.Builtin {
	return option(func(c *eval.Call, args []eval.Value, target eval.Value) { c.Store(c.Address(target, path...), args[0]) })
}

func installMCPGoBuilders(env *Env) {
	ignored := option(func(*eval.Call, []eval.Value, eval.Value) {})
	builders := map[string]eval.Builtin{
		"NewTool": newMCPGoTool,
		"NewToolWithRawSchema": func(c *eval.Call) eval.Value {
			return c.Track(eval.Struct(mcpGoTool).With("Name", c.Arg(0)).With("Description", c.Arg(1)).With("RawInputSchema", asRaw(c.Arg(2))))
		},
		"WithDescription":                sets("Description"),
		"WithToolTitle":                  sets("Title"),
		"WithToolAnnotation":             sets("Annotations"),
		"WithTitleAnnotation":            sets("Annotations", "Title"),
		"WithSchemaAdditionalProperties": sets("InputSchema", "AdditionalProperties"),
		"WithoutDefaultAnnotations": option(func(c *eval.Call, _ []eval.Value, tool eval.Value) {
			c.Store(c.Address(tool, "Annotations"), eval.Struct(""))
		}),
		"WithRawInputSchema": option(func(c *eval.Call, args []eval.Value, tool eval.Value) {
			if c.Store(c.Address(tool, "RawInputSchema"), asRaw(args[0])); env.atLeast(mcpGoModule, "v1.4.0") && args[0] != (eval.Nil{}) {
				c.Store(c.Address(tool, "InputSchema", "Type"), eval.String(""))
			}
		}),
		"WithRawOutputSchema": option(func(c *eval.Call, args []eval.Value, tool eval.Value) {
			c.Store(c.Address(tool, "RawOutputSchema"), asRaw(args[0]))
		}),
		"WithDeferLoading": ignored, "WithToolIcons": ignored, "WithTaskSupport": ignored,

		"Required": option(func(c *eval.Call, _ []eval.Value, property eval.Value) {
			c.Store(c.Address(property, "required"), eval.Bool(true))
		}),
		"WithStringEnumItems": option(func(c *eval.Call, args []eval.Value, property eval.Value) {
			c.Store(c.Address(property, "items"), c.New(eval.Map().With("type", eval.String("string")).With("enum", args[0])))
		}),
	}
	for _, hint := range []string{"ReadOnlyHint", "DestructiveHint", "IdempotentHint", "OpenWorldHint"} {
		builders["With"+hint+"Annotation"] = option(func(c *eval.Call, args []eval.Value, tool eval.Value) {
			c.Store(c.Address(tool, "Annotations", hint), c.New(args[0]))
		})
	}
	for name, keyword := range map[string]string{
		"Description": "description", "Title": "title", "Enum": "enum", "Pattern": "pattern", "Items": "items",
		"DefaultString": "default", "DefaultNumber": "default", "DefaultBool": "default", "DefaultArray": "default",
		"Min": "minimum", "Max": "maximum", "MultipleOf": "multipleOf", "MinLength": "minLength", "MaxLength": "maxLength",
		"MinItems": "minItems", "MaxItems": "maxItems", "UniqueItems": "uniqueItems",
		"Properties": "properties", "AdditionalProperties": "additionalProperties", "PropertyNames": "propertyNames",
		"MinProperties": "minProperties", "MaxProperties": "maxProperties",
	} {
		builders[name] = sets(keyword)
	}
	for name, jsonType := range map[string]string{
		"String": "string", "Number": "number", "Integer": "integer", "Boolean": "boolean", "Object": "object", "Array": "array", "Any": "",
	} {
		builders["With"+name] = option(func(c *eval.Call, args []eval.Value, tool eval.Value) {
			env.addMCPGoProperty(c, tool, args[0], newMCPGoProperty(c, jsonType, args[0], args[1]))
		})
		builders["With"+name+"Items"] = option(func(c *eval.Call, args []eval.Value, property eval.Value) {
			items := newMCPGoProperty(c, jsonType, nil, args[0])
			if jsonType == "integer" || env.atLeast(mcpGoModule, "v1.6.0") {
				takeRequired(c, items)
			}
			c.Store(c.Address(property, "items"), items)
		})
	}
	for _, name := range []string{"WithInputSchema", "WithCachedInputSchema"} {
		builders[name] = env.mcpGoTyped(schema.Input, "RawInputSchema")
	}
	for _, name := range []string{"WithOutputSchema", "WithCachedOutputSchema"} {
		builders[name] = env.mcpGoTyped(schema.Output, "OutputSchema")
	}
	env.define(mcpGoPackage, builders)
	env.Model.Helpers[mcpGoPackage+".ToBoolPtr"] = pointerTo
}

func newMCPGoTool(c *eval.Call) eval.Value {
	hints := eval.Struct("").With("ReadOnlyHint", c.New(eval.Bool(false))).With("DestructiveHint", c.New(eval.Bool(true))).
		With("IdempotentHint", c.New(eval.Bool(false))).With("OpenWorldHint", c.New(eval.Bool(true)))
	input := eval.Struct("").With("Type", eval.String("object")).With("Properties", c.New(eval.Map()))
	tool := c.New(c.Track(eval.Struct(mcpGoTool).With("Name", c.Arg(0)).With("InputSchema", input).With("Annotations", hints)))
	c.ApplyAll(c.Arg(1), tool)
	return c.Load(tool)
}

func newMCPGoProperty(c *eval.Call, jsonType string, name, options eval.Value) eval.Value {
	content := eval.Map()
	if jsonType != "" {
		text := eval.String(jsonType)
		if name, ok := name.(*eval.Const); ok {
			text.Site = name.Site // so that a finding on the property has a place
		}
		content = content.With("type", text)
	}
	if jsonType == "object" {
		content = content.With("properties", c.New(eval.Map()))
	}
	property := c.New(content)
	c.ApplyAll(options, property)
	return property
}

// takeRequired removes the flag that Required leaves in a property, and reports whether it was there.
func takeRequired(c *eval.Call, property eval.Value) bool {
	content, ok := c.Load(property).(*eval.Compound)
	if !ok {
		return false
	}
	if flag, ok := content.Get("required").(*eval.Const); !ok || flag.Text != "true" {
		return false
	}
	c.Store(property, content.With("required", nil))
	return true
}

func (env *Env) addMCPGoProperty(c *eval.Call, tool, name, property eval.Value) {
	if takeRequired(c, property) {
		list := c.Address(tool, "InputSchema", "Required")
		names, _ := c.Elems(c.Load(list))
		text, _ := eval.Text(name)
		repeated := slices.ContainsFunc(names, func(v eval.Value) bool { other, known := eval.Text(v); return known && other == text })
		if !repeated || !env.atLeast(mcpGoModule, "v1.6.0") {
			c.Store(list, c.Append(c.Load(list), name))
		}
	}
	c.Store(c.Element(c.Load(c.Address(tool, "InputSchema", "Properties")), name), property)
}

func (env *Env) mcpGoTyped(direction schema.Direction, field string) eval.Builtin {
	return func(maker *eval.Call) eval.Value {
		s := maker.Derive(0, "mcp-go "+direction.String(), func(t types.Type) *eval.Schema { return env.mcpGoSchema(t, direction) })
		return option(func(c *eval.Call, _ []eval.Value, tool eval.Value) {
			if c.Store(c.Address(tool, field), s); direction == schema.Input && s.Tree != nil {
				c.Store(c.Address(tool, "InputSchema", "Type"), eval.String(""))
			}
		})(maker)
	}
}

// asRaw treats bytes as JSON, as assigning them to a json.RawMessage does.
func asRaw(v eval.Value) eval.Value {
	if c, ok := v.(*eval.Const); ok {
		raw := *c
		raw.Form = eval.RawJSON
		return &raw
	}
	return v
}

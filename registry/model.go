package registry

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/output/format"
	"github.com/toolvet/toolvet/internal/support/jsontree"
	"github.com/toolvet/toolvet/internal/support/spell"
	"github.com/toolvet/toolvet/manifest"
)

// This file has what a loop of tool calls needs: the tools in a provider's form, and a call whose outcome is for a model.

// Filter returns an independent copy of the registry, with its middleware, and the agents, tools, prompts and resources for which keep returns true.
func (r *Registry) Filter(keep func(Definition) bool) *Registry {
	filtered := r.emptyCopy()
	for _, kind := range callableKinds {
		for _, d := range r.all(kind, nil) {
			if keep(d) {
				filtered.add(kind, d.function)
			}
		}
	}
	return filtered
}

func (r *Registry) emptyCopy() *Registry {
	chain, _ := r.settings() // so that both share any state that the middleware keeps
	r.mu.RLock()
	defer r.mu.RUnlock()
	clone := &Registry{middleware: r.middleware, chain: chain, maxResult: r.maxResult}
	clone.running.Store(r.calls())
	return clone
}

// ForAgent returns an independent copy of the registry with the tools of an agent. Another agent among them is a tool there.
// It fails if the agent, or one of its tools, is not registered.
func (r *Registry) ForAgent(name string) (*Registry, error) {
	agent, ok := r.AgentSchema(name)
	if !ok {
		return nil, fmt.Errorf("registry: there is no agent named %q%s", name, spell.Hint(name, slices.Collect(maps.Keys(r.Agents())), ""))
	}
	own := r.emptyCopy()
	for _, tool := range agent.Tools {
		d, ok := r.ToolSchema(tool)
		if !ok {
			d, ok = r.AgentSchema(tool)
		}
		if !ok {
			return nil, fmt.Errorf("registry: agent %q uses %q, which is not registered; import its package, or register its receiver", name, tool)
		}
		own.add(kindTool, d.function)
	}
	return own, nil
}

// Format returns the tools as toolvet export -format writes them, with or without -strict.
// It fails if the provider would refuse any of them.
func (r *Registry) Format(name string, strict bool) (json.RawMessage, error) {
	return r.format(format.Options{Format: name, Strict: strict})
}

// FormatStrictWherePossible is like [Registry.Format] with strict set, but a tool that cannot be strict is written as it would be without.
func (r *Registry) FormatStrictWherePossible(name string) (json.RawMessage, error) {
	return r.format(format.Options{Format: name, Strict: true, WherePossible: true})
}

func (r *Registry) format(opts format.Options) (json.RawMessage, error) {
	opts.Indent = 2
	out, err := format.Write(r.Export(), opts)
	switch {
	case err != nil:
		return nil, fmt.Errorf("registry: %w", err)
	case out.Refusals != nil:
		return nil, errors.New("registry: " + strings.Join(out.Refusals, "\n"))
	}
	return out.Data, nil
}

// A Result is the outcome of a call, ready to hand to a model.
type Result struct {
	// Text is for the model: a string as it is, any other value as JSON less the data of its blobs, or what went wrong.
	// For a success with nothing to show, it says that the call worked. It never tells what a function panicked with.
	Text string
	// JSON is what [Definition.Call] returns.
	JSON json.RawMessage
	// Blobs has each [Blob] in the result, in order.
	Blobs []Blob
	// Err is the call's error, or nil.
	Err error
}

// Invoke calls the tool of the given name or alias. If there is none, that is the result's error. It does not call an agent.
func (r *Registry) Invoke(ctx context.Context, name string, args json.RawMessage) Result {
	d, ok := r.ToolSchema(name)
	if !ok {
		const longest = 128 // a model may send any text
		name = strings.ToValidUTF8(name[:min(len(name), longest)], "")
		d = Definition{Entry: manifest.Entry{Name: name}, registry: r}
		d.refusal = fmt.Errorf("there is no tool named %q%s", name, spell.Hint(name, slices.Collect(maps.Keys(r.Tools())), ""))
	}
	return d.Invoke(ctx, args)
}

// Invoke is like [Definition.Call], with its outcome made ready for a model.
func (d Definition) Invoke(ctx context.Context, args json.RawMessage) Result {
	d.blobs = &blobWatch{lookalikes: make(map[blobText]bool)}
	data, err := d.Call(ctx, args)
	if _, panicked := errors.AsType[*PanicError](err); panicked {
		return Result{Text: d.Name + " failed with an internal error", Err: err}
	} else if err != nil {
		return Result{Text: err.Error(), Err: err}
	}
	result := Result{Text: string(data), JSON: data}
	switch {
	case string(data) == "null" && d.OutputSchema == nil:
		result.Text = d.Name + " succeeded"
	case string(data) == `""`:
		result.Text = d.Name + " succeeded, and its result is empty"
	case bytes.HasPrefix(data, []byte(`"`)):
		_ = json.Unmarshal(data, &result.Text) // if middleware has returned what is no JSON, that stays the text
	case mayHoldBlob(data):
		tree := jsontree.FromRaw(data)
		result.Blobs = d.blobs.take(d.function, tree)
		if result.Blobs != nil {
			result.Text = tree.String()
		}
	}
	return result
}

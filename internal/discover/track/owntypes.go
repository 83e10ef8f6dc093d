package track

import (
	"cmp"
	"slices"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/support/bounds"
)

// This file is for a project's own tool type whose registry cannot be followed.
//
// Somewhere a function turns a value of that type into a library's tool. Evaluating it
// gives a tool whose name was read from an unknown value of the type. It is then evaluated
// again for each value of the type that the program makes, supposing that to be the one.

// A Conversion is a function that makes a library's tool from one of the program's own.
type Conversion struct {
	Step
	// Then is set if the function makes another type of the program's own, and holds the conversion of that.
	Then Step
}

// A Step is a function, by its ID, with the type that it converts from.
type Step struct{ Func, Package, Name string }

// noteSource records the conversion in which a name that is not known was read.
func (f *finder) noteSource(source *eval.Source, r root) {
	isLastTrial := r.doubt != nil && r.second.Func == ""
	if source == nil || source.Stack == nil || isLastTrial || r.dead {
		return
	}
	if source.Stack.Func.Unit.Library || f.program.Unit(source.Type.Package).Library {
		return
	}
	// The name may have been read by an accessor, or by a helper of the function that makes the tool.
	stack := source.Stack
	for stack.Caller != nil && !f.program.LeadsToGoal(stack.Func) {
		stack = stack.Caller
	}
	if f.Wrappers[source.Type.QualifiedName()] != nil {
		return
	}
	c := Conversion{Step: Step{stack.Func.ID, source.Type.Package, source.Type.Name}}
	if r.doubt != nil {
		c.Func, c.Then = r.second.Func, r.second.Then
	}
	if c.Then.Package == c.Package && c.Then.Name == c.Name {
		return
	}
	f.needed[c] = true
	if !slices.Contains(f.conversions, c) && !slices.Contains(f.Conversions, c) {
		f.conversions = append(f.conversions, c)
	}
}

// A maker is a function that makes values of a struct type, or the type alone if none does.
type maker struct {
	of *ir.Type
	fn *ir.Func
	// caller, if not nil, is where evaluation starts, because fn is a constructor that takes the name from its callers.
	// depth counts the calls from there to fn.
	caller *ir.Func
	depth  int
}

// start returns the function that is evaluated to see the values.
func (by maker) start() *ir.Func { return cmp.Or(by.caller, by.fn) }

// callersOf returns the makers to try when one gives no name, as newTool(name, about) gives none by itself.
func (f *finder) callersOf(by maker) (list []maker) {
	if by.fn == nil || by.start().Role == ir.Variable || by.depth == bounds.Constructors.Limit {
		return nil
	}
	for _, user := range f.program.Users(by.start().ID) {
		if !user.Unit.Library && user != by.start() {
			list = append(list, maker{by.of, by.fn, user, by.depth + 1})
		}
	}
	return list
}

// makers returns what makes values of a type, or of its implementations, in some units.
func (f *finder) makers(t *ir.Type, units []*ir.Unit) (list []maker) {
	for _, unit := range units {
		if unit.Library {
			continue
		}
		if t.Kind != ir.Interface {
			for _, fn := range unit.Users(t.QualifiedName()) {
				if eval.Makes(fn, t) {
					list = append(list, maker{of: t, fn: fn})
				}
			}
			continue
		}
		for _, d := range unit.Content().Types {
			if implements, _ := ir.PointerTo(d.Type).Implements(t); implements && d.Type.Kind != ir.Interface && !d.Type.Generic() {
				for _, fn := range unit.Users(d.Type.QualifiedName()) {
					if eval.Makes(fn, d.Type) {
						list = append(list, maker{of: d.Type, fn: fn})
					}
				}
				list = append(list, maker{of: d.Type})
			}
		}
	}
	return list
}

// convertOwnTools tries each new conversion on the whole program, and each inherited one on the package itself.
func (f *finder) convertOwnTools() {
	// A type is converted once, however many libraries the program can give it to.
	done := make(map[maker]bool)
	for i := 0; ; i++ {
		all := slices.Concat(f.Conversions, f.declaredTypes(), f.conversions) // one may bring another to light
		if i == len(all) {
			return
		}
		c := all[i]
		units, d, convert := f.Units, f.DeclaredType(c.Package, c.Name), f.program.Func(c.Func)
		if !slices.Contains(f.conversions, c) && (!f.isCommand || c.Func == "") {
			units = []*ir.Unit{f.own}
		}
		if d == nil || convert == nil && c.Func != "" {
			continue
		}
		id := c.Func + " of " + c.Name
		if f.covers[c.Func] && !f.needed[c] { // from here, the registry could be followed after all
			f.covers[id] = true
			continue
		}
		why := &eval.Why{What: "a registry of " + d.Type.Name + " values that toolvet cannot follow"}
		named := make(map[*ir.Type]bool)
		for queue := f.makers(d.Type, units); len(queue) > 0; {
			by := queue[0]
			queue = queue[1:]
			named[by.of] = named[by.of] || done[by]
			if done[by] || by.fn == nil && named[by.of] {
				continue
			}
			from := len(f.entries)
			r := root{id: id, doubt: why, declared: convert == nil, body: func() { f.convert(by, d.Type, c) }}
			if by.fn != nil && convert != nil && c.Then.Func == "" && by.fn.Role != ir.Variable {
				r.second = Conversion{Step: Step{Func: by.fn.ID}, Then: c.Step}
			}
			f.run(r)
			if slices.ContainsFunc(f.entries[from:], takesNameFromCaller) {
				queue = append(f.callersOf(by), queue...)
			}
			// A conversion's own entry already stands for those whose name is not known, and a zero value is no tool.
			isNoise := func(e *entry.Entry) bool { return e.ID() == "" && (e.Reason == "" || convert != nil || by.fn != nil) }
			f.entries = append(f.entries[:from], slices.DeleteFunc(f.entries[from:], isNoise)...)
			done[by] = len(f.entries) > from || by.fn == nil && named[by.of]
			named[by.of] = named[by.of] || done[by]
		}
	}
}

func takesNameFromCaller(e *entry.Entry) bool {
	return slices.ContainsFunc(e.Gaps, func(g entry.Gap) bool { return g.Key == "name" && g.Open })
}

// convert runs a conversion on each value that a maker makes.
func (f *finder) convert(by maker, t *ir.Type, c Conversion) {
	m, conversion := f.m, f.program.Func(c.Func)
	var values []eval.Value
	if by.fn == nil {
		values = append(values, m.Unknown("a field of "+by.of.Name))
	} else {
		values = f.literals(by)
	}
	for _, v := range values {
		if conversion == nil {
			m.Maybe(func() { f.registerDeclared(m, f.Wrappers[t.QualifiedName()], by.of, v) })
			continue
		}
		if t.Kind == ir.Interface {
			v = m.Box(ir.PointerTo(by.of), m.New(v))
		}
		m.Maybe(func() {
			m.Suppose(t, v, func() {
				if next := f.DeclaredType(c.Then.Package, c.Then.Name); next != nil && f.program.Func(c.Then.Func) != nil {
					f.convert(maker{of: next.Type, fn: conversion}, next.Type, Conversion{Step: c.Then})
				} else {
					m.Escape(m.CallAlone(conversion))
				}
			})
		})
	}
}

// literals returns the values of a type that are written in one function.
func (f *finder) literals(by maker) (values []eval.Value) {
	m := f.m
	if by.start().Role == ir.Variable {
		m.Reachable(func(v eval.Value) {
			if s, ok := v.(*eval.Struct); ok && s.Origin != nil && s.Origin.Type.ID() == by.of.ID() && s.Origin.Site.Func == by.fn {
				values = append(values, s)
			}
		}, m.CallAlone(by.start()))
		return values
	}
	type ownValue struct{ *eval.Origin }
	f.wanted = func(s *eval.Struct) {
		if s.Origin.Type.ID() == by.of.ID() && s.Origin.Site.Func.ID == by.fn.ID {
			m.Emit(ownValue{s.Origin})
		}
	}
	defer func(was bool) { f.wanted, f.reading = nil, was }(f.reading)
	f.reading = true
	from := len(m.Events())
	m.Maybe(func() { m.CallAlone(by.start()) })
	for _, event := range m.Events()[from:] {
		if made, ok := event.(ownValue); ok {
			values = append(values, made.Latest)
		}
	}
	return values
}

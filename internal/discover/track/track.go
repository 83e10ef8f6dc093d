package track

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/library"
	"github.com/toolvet/toolvet/internal/handling"
	"github.com/toolvet/toolvet/manifest"
)

// A tracker follows tools from their literals to their servers.
type tracker struct {
	Forms   map[string]*Form // by the qualified name of the struct type
	servers []*Server
	// unseenServers has the servers that were made out of sight, by the unknown value that stands for each.
	unseenServers map[eval.Value]*Server
	// pending holds the functions that a framework will call once it serves, and that may register tools.
	pending []eval.Value
	// kept has the tools whose handlers have been among them in the current root.
	kept map[handling.Key]bool
	// runningLater is set while they are run.
	runningLater bool
	// wanted, if not nil, is told of each struct literal.
	wanted func(*eval.Struct)
	// accounts has the index, among the machine's events, of the last registration or sighting of each tool.
	accounts map[*eval.Origin]int
	// reading is set while an entry is read, or a server listed. What is then done to a tool is none of the program's doing.
	reading bool
}

// A Registration is the event that a library was given a tool.
type Registration struct {
	form    *Form
	Value   eval.Value // a struct, or a pointer to one that the library keeps
	origin  *eval.Origin
	Handler eval.Value
	entry   *entry.Entry    // as it was then
	setup   *handling.Setup // nil if its handler is not known
	// edited reports whether the program has since written to anything that the entry was read from.
	edited func() bool
	// source is the program's own type that a name which is not known was read from, or nil.
	source *eval.Source

	server *Server       // nil if the library has none
	Alive  *eval.Pointer // the server has it on the current path
	// replaced is the registration of the same name that it certainly took the place of.
	replaced *Registration
}

// A sighting is the event that a tool passed out of sight.
type sighting struct {
	origin *eval.Origin
	entry  *entry.Entry
	source *eval.Source
}

// Track follows the literals of a struct type.
func (env *Env) Track(typeName string, f *Form) *Form {
	env.Forms[typeName], env.EvalModel.Goals = f, append(env.EvalModel.Goals, typeName)
	return f
}

// FormOf returns a value as a struct of a tracked type, with its form, or else nils.
func (env *Env) FormOf(v eval.Value) (*eval.Struct, *Form) {
	s, ok := v.(*eval.Struct)
	if !ok || s.Origin == nil || env.Forms[s.Origin.Type.QualifiedName()] == nil {
		return nil, nil
	}
	f := env.Forms[s.Origin.Type.QualifiedName()]
	if f.Type == nil {
		f.Type = s.Origin.Type
	}
	return s, f
}

func Deref(m *eval.Machine, v eval.Value) eval.Value {
	if _, ok := v.(*eval.Pointer); ok {
		return m.Load(v)
	}
	return v
}

// eachEntry reads a tool, which may be one of several, or have one of several names.
func (env *Env) eachEntry(m *eval.Machine, f *Form, tool eval.Value, served bool, visit func(tool, name eval.Value, e *entry.Entry, edited func() bool)) {
	m.Each(tool, func(tool eval.Value) eval.Value {
		return m.Each(Deref(m, tool), func(v eval.Value) eval.Value {
			env.FormOf(v)
			return m.Each(soleChoice(m, v), func(eval.Value) eval.Value {
				names := f.NameIn(m, v)
				certain := m.ByBranches(names)
				return m.Each(names, func(name eval.Value) eval.Value {
					if isFailedLookup(v, name) {
						return nil
					}
					var e *entry.Entry
					edited := m.Reads(func() { e = env.read(m, f, m.Resolve(Deref(m, tool)), name, served) })
					if e != nil && served && !certain {
						env.doubt(e, m.Cause(names))
					}
					if e != nil {
						visit(tool, name, e, edited)
					}
					return nil
				})
			})
		})
	})
}

// isFailedLookup reports whether a tool is the zero value that a map gives for a key it lacks, perhaps with some fields set since.
// The evaluator cannot tell that tools[name] finds an entry for each name of a list, but no program means to serve such a tool.
func isFailedLookup(tool, name eval.Value) bool {
	s, isStruct := tool.(*eval.Struct)
	hasLiteral := isStruct && s.Origin != nil && s.Origin.Site.Func != nil
	return !hasLiteral && name == None
}

// soleChoice returns the one choice that a tool depends on, whose alternatives are then its variants, or else nil.
// With two, some of their combinations may never occur, and so what depends on them is left unresolved.
func soleChoice(m *eval.Machine, tool eval.Value) eval.Value {
	first := func() (choice eval.Value) {
		m.Reachable(func(v eval.Value) {
			if _, ok := v.(*eval.Choice); ok && choice == nil {
				choice = v
			}
		}, tool)
		return choice
	}
	choice := first()
	if choice == nil || !m.ByBranches(choice) {
		return None
	}
	sole := true
	m.Map(choice, func(v eval.Value) eval.Value {
		_, unknown := v.(*eval.Unknown)
		sole = sole && !unknown && first() == nil
		return None
	})
	if !sole {
		return None
	}
	return choice
}

// doubt makes an entry unconfirmed.
func (env *Env) doubt(e *entry.Entry, why *eval.Why) {
	if e.Unconfirmed || e.Reason != "" {
		return
	}
	gap := env.newGap(entry.Serving, why)
	gap.Pos, gap.Open = cmp.Or(gap.Pos, e.Pos), e.Tentative
	if gap.Place == (entry.Place{}) || why.Kind == eval.Returned {
		gap.Pos, gap.Place = e.Pos, e.Place()
	}
	e.Unconfirmed, e.Gaps = true, append(e.Gaps, gap)
}

func sourceOf(name eval.Value) *eval.Source {
	if u, ok := name.(*eval.Unknown); ok {
		return u.Source
	}
	return nil
}

// Register notes that a library has been given a tool. The server may be nil.
func (env *Env) Register(m *eval.Machine, f *Form, tool eval.Value, on *Server, handler eval.Value) {
	env.eachEntry(m, f, tool, true, func(tool, name eval.Value, e *entry.Entry, edited func() bool) {
		reg := &Registration{form: f, Value: tool, Handler: handler, entry: e, edited: edited, server: on, source: sourceOf(name)}
		switch v := m.Resolve(Deref(m, tool)).(type) {
		case *eval.Struct:
			reg.origin = v.Origin
		case *eval.Unknown:
			if env.sightAll(m, v.Why, v) || v.Why.Kind == eval.Forwarded {
				return // it is one that has been seen already
			}
		}
		if fn, ok := handler.(*eval.Func); ok {
			e.Handler = fn.ID
		}
		if on != nil {
			e.Validated, e.Server = e.Validated || on.Validates && e.Kind == kinds.Tool, on.Name
		}
		if on != nil && e.Kind == kinds.Server && e.Instructions == "" && e.Known("instructions") {
			return
		}
		env.keepHandler(m, e, handler)
		e.NilHandler = on != nil && handling.HasHandler(e.Kind) && m.Resolve(handler) == None
		reg.setup = env.pair(m, e, handler)
		env.account(m, reg.origin, reg)
		if on == nil {
			env.settle(m, reg.setup)
		} else {
			on.add(m, reg)
		}
	})
}

// keepHandler is [Env.Keep] for the handler of a tool. One that registers itself again, as a refresh of the list does, needs no second run.
func (env *Env) keepHandler(m *eval.Machine, e *entry.Entry, handler eval.Value) {
	handler = handling.Unboxed(m, handler)
	if !m.Leads(handler) {
		return
	}
	key, _ := setupKeys(m, e, handler)
	if isRepeat := env.runningLater && env.kept[key]; !isRepeat {
		env.Keep(m, handler)
	}
	env.kept[key] = true
}

// Keep notes the functions that a framework will call later.
func (env *Env) Keep(m *eval.Machine, values ...eval.Value) {
	for _, v := range values {
		if boxed, ok := v.(*eval.Interface); ok {
			v = boxed.Value
		}
		if m.Leads(v) && !slices.ContainsFunc(env.pending, func(f eval.Value) bool { return eval.Same(f, v) }) {
			env.pending = append(env.pending, v)
		}
	}
}

// sightAll notes each tool that can be reached from some values, and reports whether there is any.
func (env *Env) sightAll(m *eval.Machine, why *eval.Why, values ...eval.Value) (found bool) {
	for _, s := range env.ToolsIn(m, values...) {
		env.sight(m, s, why)
		found = true
	}
	return found
}

func (env *Env) ToolsIn(m *eval.Machine, values ...eval.Value) (tools []*eval.Struct) {
	m.Reachable(func(v eval.Value) {
		if s, _ := env.FormOf(v); s != nil {
			tools = append(tools, s)
		} else if s, ok := v.(*eval.Struct); ok {
			env.notePair(m, s.Fields)
		} else if members, ok := v.(*eval.Map); ok {
			tools = append(tools, env.toolsOfMap(m, members)...)
		}
	}, values...)
	return tools
}

func (env *Env) sight(m *eval.Machine, s *eval.Struct, why *eval.Why) {
	_, f := env.FormOf(s)
	if env.isAccountedFor(m, s, f) {
		return
	}
	// A library's constructor has let it go half built, to an option that is not known.
	halfBuilt := m.Stack() != nil && m.Stack().Func.Unit.Library && env.models.IsFollowed(m.Stack().Func.Unit.Path)
	env.eachEntry(m, f, s, false, func(_, name eval.Value, e *entry.Entry, _ func() bool) {
		if halfBuilt {
			*e = entry.Entry{Kind: e.Kind, Pos: e.Pos, Line: e.Line, Col: e.Col, Account: e.Account, Reason: e.Reason, Foreign: e.Foreign, MCP: e.MCP, Entry: withoutContent(e.Entry)}
			r := &Reader{Entry: e, Env: env}
			for _, key := range optionKeys[e.Kind] {
				r.LeaveUnresolved(key, &eval.Why{Site: why.Site, What: "an option that is not known"})
			}
		}
		if stack := s.Origin.Stack; f.ServedFrom == "" || !calledFrom(stack, f.ServedFrom) {
			e.Tentative = true
			env.doubt(e, why)
		}
		if handler := env.paired[s.Origin]; handler != nil && !halfBuilt {
			env.settle(m, env.pair(m, e, handler))
		}
		env.account(m, s.Origin, &sighting{s.Origin, e, sourceOf(name)})
	})
}

// calledFrom reports whether a method of the given name is on a stack.
func calledFrom(stack *eval.Stack, method string) bool {
	for ; stack != nil; stack = stack.Caller {
		if strings.HasSuffix(stack.Func.Name, "."+method) {
			return true
		}
	}
	return false
}

// optionKeys has the keys that the options of each kind of entry may set.
var optionKeys = map[kinds.Kind][]string{
	kinds.Tool:     {"annotations", "description", "input_schema", "output_schema", "title"},
	kinds.Prompt:   {"arguments", "description", "title"},
	kinds.Resource: {"annotations", "description", "mime_type", "title"},
	kinds.Template: {"annotations", "description", "mime_type", "title"},
}

func withoutContent(e manifest.Entry) manifest.Entry {
	return manifest.Entry{URI: e.URI, URITemplate: e.URITemplate, Name: e.Name, Source: e.Source}
}

// escaping is told of each value that reaches code which is not followed.
func (env *Env) escaping(m *eval.Machine, v eval.Value) {
	if env.reading {
		return
	}
	var tools []*eval.Struct
	if s, _ := env.FormOf(v); s != nil {
		tools = append(tools, s)
	} else if s, ok := library.Data[*Server](v); ok {
		m.Store(s.serving, eval.True)
	} else if s, ok := v.(*eval.Struct); ok {
		env.notePair(m, s.Fields)
	} else if members, ok := v.(*eval.Map); ok {
		tools = env.toolsOfMap(m, members)
	}
	for _, tool := range tools {
		why := m.Unknown("code that is not followed").Why
		if m.Stack() == nil {
			why.What, why.Kind = "a result or a variable that no code in sight registers", eval.Returned
		}
		env.sight(m, tool, why)
	}
}

// watchEncoding makes a tool that is turned into JSON pass out of sight, since the program may serve that itself.
// One that is in a provider's own form has then been sent.
func (env *Env) watchEncoding() {
	for _, name := range []string{"Marshal", "MarshalIndent", "Encoder.Encode"} {
		encode := env.Builtin("encoding/json." + name)
		env.Define("encoding/json", map[string]eval.Builtin{name: func(c *eval.Call) eval.Value {
			if !env.reading && len(env.Forms) > 0 {
				for _, tool := range env.ToolsIn(c.Machine, c.Args...) {
					if _, f := env.FormOf(tool); env.wireForms[f] {
						env.Register(c.Machine, f, tool, nil, None)
					} else {
						env.sight(c.Machine, tool, c.Result().Why)
					}
				}
			}
			return encode(c)
		}})
	}
}

// made is told of each struct literal, and emits the origin of each tool.
func (env *Env) made(m *eval.Machine, s *eval.Struct) {
	if env.wanted != nil && s.Origin.Site.Func != nil {
		env.wanted(s)
	}
	for i, field := range s.Names {
		env.noteAssignment(m, s.Origin.Type, field, s.Fields[i])
	}
	if tool, _ := env.FormOf(s); tool != nil && !env.reading && !m.Starting() {
		m.Emit(s.Origin)
	}
}

// sightUnused notes the tools that a library takes from a method, whoever has called it. With all set, it notes the
// others too if none of their kind was registered. The program then does something else with them, such as serving copies itself.
func (env *Env) sightUnused(m *eval.Machine, events []eval.Event, all bool) {
	registered := make(map[kinds.Kind]bool)
	for _, event := range events {
		if reg, ok := event.(*Registration); ok {
			registered[reg.entry.Kind] = true
		}
	}
	for _, event := range events {
		if origin, ok := event.(*eval.Origin); ok {
			_, f := env.FormOf(origin.Latest)
			isTaken := f.ServedFrom != "" && calledFrom(origin.Stack, f.ServedFrom)
			if isTaken || all && !registered[f.Kind] {
				env.sight(m, origin.Latest, &eval.Why{Site: origin.Site, What: "code that only reads it"})
			}
		}
	}
}

// account emits the registration or the sighting of a tool.
func (env *Env) account(m *eval.Machine, origin *eval.Origin, event eval.Event) {
	env.accounts[origin] = len(m.Events())
	m.Emit(event)
}

// isAccountedFor reports whether a sighting of a tool would be discarded, for an event that still stands. To read a tool is costly.
func (env *Env) isAccountedFor(m *eval.Machine, s *eval.Struct, f *Form) bool {
	i, ok := env.accounts[s.Origin]
	if !ok || i >= len(m.Events()) {
		return false
	}
	switch event := m.Events()[i].(type) {
	case *Registration:
		return event.origin == s.Origin
	case *sighting:
		name, known := eval.Text(f.NameIn(m, s))
		return event.origin == s.Origin && known && name == event.entry.ID()
	}
	return false
}

package handling

import (
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/eval/library"
	"github.com/toolvet/toolvet/internal/support/bounds"
	"github.com/toolvet/toolvet/internal/support/effect"
)

// This file records what a call does to the world. An HTTP request and a command are first made, and may be
// changed before they are sent or started. Each is a struct until then, and its effect is read from that:
//
//	req, _ := http.NewRequest("GET", address, nil)
//	req.URL.RawQuery = query.Encode()
//	client.Do(req)   // the effect is here

var (
	requestType = ir.Hidden("net/http", "Request")
	commandType = ir.Hidden("os/exec", "Cmd")
)

// An unsent is the effect that a request or a command would have as it was made.
type unsent struct {
	origin  *eval.Origin
	effects []Effect
}

// callEffect makes a call of a function in the table of effects.
func (r *recorder) callEffect(c *eval.Call, f effect.Function) eval.Value {
	switch f.Role {
	case effect.Acts, effect.Confined, effect.Clause:
	case effect.MakesRequest:
		return r.newHTTPRequest(c, c.Arg(f.Operand-1), c.Arg(f.Operand))
	case effect.MakesCommand:
		return r.newCommand(c, f.Operand)
	case effect.Sends:
		if !r.sendAll(c) {
			r.addEffects(c.MarksOf(c.Args...), Effect{Event: r.eventWithAnswers(), Kind: f.Kind, Function: c.ID, Target: Text{{}}})
		}
		return r.assumeSuccess(c, c.Result())
	}
	r.addEffects(c.MarksOf(c.Args...), r.effectsOf(c, f)...)
	if strings.HasPrefix(c.ID, "path/filepath.Walk") {
		return r.walkFiles(c)
	}
	return r.opaqueResult(c, nil)
}

// walkFiles stands in for filepath.Walk and WalkDir, which call their function for any number of files before they return.
func (r *recorder) walkFiles(c *eval.Call) eval.Value {
	visit := c.Arg(1)
	c.Repeat(func() { c.Call(visit, c.Result(), c.Result(), c.Result()) })
	return c.Result()
}

// effectsOf returns the effects of a call that acts at once. There is one for each text that its target may have.
func (r *recorder) effectsOf(c *eval.Call, f effect.Function) (list []Effect) {
	base := Effect{Event: r.eventWithAnswers(), Kind: f.Kind, Function: c.ID, Method: f.Method, IsConfined: f.Role == effect.Confined, IsClause: f.Role == effect.Clause}
	if c.ID == "os.OpenFile" && eval.IsZero(c.Resolve(c.Arg(1))) {
		base.Kind = effect.Read
	}
	operands := []eval.Value{c.Arg(f.Operand)}
	switch {
	case f.Operand == effect.None:
		base.Target = Text{{}}
		return []Effect{base}
	case c.ID == "os.Rename":
		operands = c.Args
	case f.Kind == effect.Command:
		return r.commandEffects(base, c.Arg(f.Operand+1))
	case f.Role == effect.Confined: // the name is below a directory that it cannot leave
		base.Target = append(Text{{}, {Constant: "/"}}, r.texts(operands[0])[0]...)
		return []Effect{base}
	}
	for _, operand := range operands {
		if boxed, isBoxed := c.Resolve(operand).(*eval.Interface); isBoxed {
			if boxed.Type.Kind != ir.String { // gorm takes a struct or a map in the place of a text
				continue
			}
			operand = boxed.Value
		}
		base.InTarget = r.keysInText(operand)
		for _, base.Target = range r.targets(operand) {
			list = append(list, base)
		}
	}
	return list
}

// keysInText returns the keys of the arguments that a text is made of, less those that are only in an encoded query.
func (r *recorder) keysInText(v eval.Value) []string {
	if r.isConcrete() {
		return r.sources.keysIn(r.m.MarksOf(v))
	}
	var marks eval.Marks
	for _, text := range r.m.TextsOf(v) {
		for _, hole := range r.m.Pieces(text) {
			if hole != nil && hole.Why.Kind != eval.Encoded {
				marks = marks.Union(hole.Marks)
			}
		}
	}
	return r.sources.keysIn(marks)
}

// targets returns each text that the target of an effect may have.
func (r *recorder) targets(v eval.Value) []Text {
	for _, text := range r.m.TextsOf(v) {
		for _, hole := range r.m.Pieces(text) {
			r.record.HasOpenText = r.record.HasOpenText || hole != nil && hole.Why.Parameter
		}
	}
	return r.texts(v)
}

// addEffects adds effects that are given values with some marks.
func (r *recorder) addEffects(marks eval.Marks, effects ...Effect) {
	r.use(marks)
	if r.isInMiddleware {
		return
	}
	r.noteDecisions()
	for _, e := range effects {
		e.Arguments = r.sources.keysIn(marks)
		isSame := func(other Effect) bool {
			return other.Is(e.Location) && other.Method == e.Method && slices.Equal(other.Target, e.Target) &&
				slices.EqualFunc(other.Words, e.Words, slices.Equal) && slices.Equal(other.Arguments, e.Arguments)
		}
		if !slices.ContainsFunc(r.record.Effects, isSame) {
			r.record.Effects = append(r.record.Effects, e)
		}
	}
	if limit := r.options.MaxEffects; limit > 0 && len(r.record.Effects) >= limit {
		r.m.Stop()
	}
}

// newCommand makes a call such as exec.Command, whose program is the operand at the given index.
func (r *recorder) newCommand(c *eval.Call, program int) eval.Value {
	words := c.Append(c.NewSlice(c.Arg(program)), c.Arg(program+1))
	return r.newPending(c, commandType, []string{"Args"}, words)
}

// newHTTPRequest makes a call such as http.NewRequest.
func (r *recorder) newHTTPRequest(c *eval.Call, method, address eval.Value) eval.Value {
	parsed := library.ParseURL(c, address)
	return c.If(c.IsZeroValue(c.Extract(parsed, 1)), func() eval.Value {
		body := r.something()
		body.Marks, body.NonZero = r.sources.withoutWhole(c.MarksOf(c.Arg(len(c.Args)-1))), false
		request := r.newPending(c, requestType, []string{"Method", "URL", "Header", "Body"}, method, c.Extract(parsed, 0), c.NewMap(), body)
		if pkg := packageOf(c.ID); pkg != "net/http" { // retryablehttp embeds it in a request of its own
			request = c.New(c.NewStruct(ir.Hidden(pkg, "Request"), []string{"Request"}, []eval.Value{request}))
		}
		return library.OK(request)
	}, func() eval.Value { return eval.Tuple{eval.Zero{}, r.newError(c, AnyCause)} })
}

// newPending returns a pointer to a request or a command that is yet to be sent or started.
func (r *recorder) newPending(c *eval.Call, t *ir.Type, names []string, fields ...eval.Value) eval.Value {
	s := c.NewStruct(t, names, fields)
	if t == commandType {
		s = s.With("Process", r.something()).With("ProcessState", c.Result())
	}
	if r.isGeneral && !r.isInMiddleware {
		effects := r.pendingEffects(c, s)
		for i := range effects {
			effects[i].Arguments = r.sources.keysIn(c.MarksOf(s))
		}
		r.unsent = append(r.unsent, unsent{s.Origin, effects})
	}
	return c.New(s)
}

// isGivenRequest reports whether an operand of a call points to a request, or to a library's wrapper around one.
// An earlier request does not count, although it can be reached from all that was made of its answer.
func isGivenRequest(c *eval.Call) bool {
	var isRequest func(v eval.Value) bool
	isRequest = func(v eval.Value) bool {
		return slices.ContainsFunc(c.Alternatives(Unboxed(c.Machine, v)), func(v eval.Value) bool {
			if _, isPointer := v.(*eval.Pointer); !isPointer {
				return false
			}
			s, isStruct := c.Resolve(c.Load(v)).(*eval.Struct)
			return isStruct && s.Origin != nil && s.Origin.Type.Name == "Request" && (s.Origin.Type.Package == "net/http" || isRequest(s.Get("Request")))
		})
	}
	return slices.ContainsFunc(c.Args, isRequest)
}

// sendAll records the effect of each request and each command that a call is given, and reports whether there is any.
func (r *recorder) sendAll(c *eval.Call) (isAny bool) {
	var pending []*eval.Struct
	c.Reachable(func(v eval.Value) {
		s, ok := v.(*eval.Struct)
		if ok && s.Origin != nil && (s.Origin.Type.ID() == requestType.ID() || s.Origin.Type.ID() == commandType.ID()) {
			pending = append(pending, s)
		}
	}, c.Args...)
	for _, s := range pending {
		r.unsent = slices.DeleteFunc(r.unsent, func(u unsent) bool { return u.origin == s.Origin })
		r.addEffects(c.MarksOf(s), r.pendingEffects(c, s)...)
	}
	return pending != nil
}

// noteUnsent adds the effects of what was made and not seen to be sent. It may have been sent where the machine had lost sight of it.
func (r *recorder) noteUnsent() {
	for _, u := range r.unsent {
		for _, e := range u.effects {
			if r.record.EffectsAt(e.Location) == nil {
				r.record.Effects = append(r.record.Effects, e)
			}
		}
	}
}

// pendingEffects returns the effects of a request or a command. Their location is where that was made, since its text is put together there.
func (r *recorder) pendingEffects(c *eval.Call, s *eval.Struct) (list []Effect) {
	base := Effect{Event: r.eventWithAnswers(), Function: c.ID}
	base.Location = Location{s.Origin.Site, s.Origin.Stack}.outsideLibrary()
	if s.Origin.Type.ID() == commandType.ID() {
		base.Kind = effect.Command
		return r.commandEffects(base, s.Get("Args"))
	}
	base.Kind = effect.HTTP
	// The method and the path are often chosen together, so the path is taken on each method's own paths.
	c.Map(s.Get("Method"), func(method eval.Value) eval.Value {
		name, isKnown := eval.Text(method)
		if base.Method = strings.ToUpper(name); isKnown && name == "" {
			base.Method = "GET"
		}
		address := library.URLText(c, s.Get("URL"))
		if _, isLost := c.Resolve(c.Load(s.Get("URL"))).(*eval.Unknown); isLost { // it is no longer known where an argument is in it
			address = c.Unknown("a request that code which is not followed may have changed")
		}
		base.InTarget = r.keysInText(address)
		for _, base.Target = range r.targets(address) {
			list = append(list, base)
		}
		return eval.Zero{}
	})
	return list
}

// commandEffects returns the effects of a command with the given list of words.
func (r *recorder) commandEffects(base Effect, words eval.Value) (list []Effect) {
	base.InTarget = r.sources.keysIn(r.m.MarksOf(words))
	for _, words := range r.m.Alternatives(words) {
		lines := [][]Text{nil}
		for _, item := range r.m.Present(words).List {
			texts := r.targets(item.Value)
			if len(lines)*len(texts) > bounds.Texts.Limit {
				texts = []Text{{{IsRest: true}}}
			}
			var longer [][]Text
			for _, line := range lines {
				for _, text := range texts {
					longer = append(longer, append(slices.Clip(line), text))
				}
			}
			lines = longer
		}
		for _, base.Words = range lines {
			list = append(list, base)
		}
	}
	return list
}

// callHTTP makes a call of one of the methods that prepare a request or a command. It returns nil for any other.
func (r *recorder) callHTTP(c *eval.Call) eval.Value {
	switch c.ID {
	case "net/http.Request.WithContext", "net/http.Request.Clone", "github.com/hashicorp/go-retryablehttp.Request.WithContext":
		return c.Arg(0)
	case "net/http.Header.Set", "net/http.Header.Add":
		if _, isKnown := c.Resolve(c.Arg(0)).(*eval.Map); !isKnown {
			return nil
		}
		c.SetKey(c.Arg(0), c.Arg(1), c.NewSlice(c.Arg(2)))
		return eval.Zero{}
	case "net/http.Request.SetBasicAuth", "net/http.Request.AddCookie":
		c.SetKey(c.Load(c.Address(c.Arg(0), "Header")), eval.String(c.ID), c.NewSlice(c.Computed(c.Args[1:]...)))
		return eval.Zero{}
	case "net/http.Header.Get", "net/http.Header.Del", "net/http.Request.Context", "net/http/httputil.DumpRequest", "net/http/httputil.DumpRequestOut",
		"os/exec.Cmd.StdinPipe", "os/exec.Cmd.StdoutPipe", "os/exec.Cmd.StderrPipe", "os/exec.Cmd.Environ", "os/exec.Cmd.String", "os/exec.Cmd.Wait":
		return c.Result()
	}
	return nil
}

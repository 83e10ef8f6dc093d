package handling

import (
	"slices"
	"strings"
	"sync"

	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/eval/library"
	"github.com/toolvet/toolvet/internal/support/effect"
)

// This file makes the calls of functions whose code is not read, by what each kind does with its arguments.

// model is the standard library as handlers see it.
var model = sync.OnceValue(func() *eval.Model {
	m := *library.ForCalls()
	usual := m.Builtin
	m.Builtin = func(id string) eval.Builtin {
		switch id {
		case StdoutID:
			return func(*eval.Call) eval.Value { return Stdout }
		case "os.Stderr":
			return func(*eval.Call) eval.Value { return stderr }
		}
		return usual(id)
	}
	return &m
})

var stderr = &eval.Native{Data: "os.Stderr"}

// callOutside makes a call of a function that has no code, or that the table of effects describes.
func (r *recorder) callOutside(c *eval.Call, proceed func() eval.Value) eval.Value {
	r.noteLibraryCall(c)
	if what := Print(c); what != "" {
		r.addAction(&r.record.Prints, what)
	}
	r.record.UsesScratchFiles = r.record.UsesScratchFiles || effect.GivesScratchPlace(c.ID)
	f, acts := effect.Of(c.ID)
	pkg := packageOf(c.ID)
	if acts {
		return r.callEffect(c, f)
	}
	if isLog(c.ID) || strings.HasPrefix(c.ID, "fmt.Fprint") && Unboxed(r.m, c.Arg(0)) == stderr {
		return r.callLog(c, proceed)
	}
	for _, describe := range []func(*eval.Call) eval.Value{r.callHTTP, r.callError, r.callContext, r.callEncoder} {
		if result := describe(c); result != nil {
			return result
		}
	}
	switch {
	case isSDK(pkg):
		return r.callSDK(c)
	case pkg == "fmt" && !slices.Contains(plainPrints, c.ID):
		return r.callFormat(c, proceed)
	case c.ID == "golang.org/x/sync/errgroup.Group.Go" || c.ID == "sync.WaitGroup.Go":
		c.CallAtOnce(c.Arg(1))
		return eval.Zero{}
	case r.program.HasBuiltin(c.ID) && pkg != "fmt" && pkg != "encoding/json":
		return r.callPure(c, proceed)
	case c.ID == "" || r.program.Has(pkg) && !r.program.Unit(pkg).Library:
		return r.callUnknown(c)
	}
	return r.callOpaque(c, r.program.isUnreadAndMayAct(c.ID) && mayDoInput(c))
}

// noteLibraryCall is told of each call of a library's function, whether or not that has code.
func (r *recorder) noteLibraryCall(c *eval.Call) {
	r.record.Synchronizes = r.record.Synchronizes || slices.Contains([]string{"Lock", "TryLock", "Acquire", "CompareAndSwap", "Do"}, ir.LastName(c.ID)) && !strings.HasPrefix(c.ID, "net/")
	if r.isConcrete() {
		r.noteTestingCall(c)
	}
	isFramework := strings.HasPrefix(c.ID, mcpGoPackage+".") || c.Stack() != nil && c.Stack().Func.Unit.Library
	if isFramework || c.Closure != nil || isLog(c.ID) {
		return
	}
	r.noteVisit()
	if r.options.WithOperations || !r.isConcrete() && r.sources.keysIn(c.MarksOf(c.Args...)) != nil {
		r.addOperation(&r.record.Operations, c.ID, nil, c.Args, parameterTypes(c))
	}
}

// mayDoInput reports whether a function looks like one that does input or output: in Go, those take a context or return an error.
func mayDoInput(c *eval.Call) bool {
	if c.Signature == nil {
		return true
	}
	d := c.Signature.Detail()
	return slices.ContainsFunc(d.Params, isContext) || slices.ContainsFunc(d.Results, isError)
}

func (r *recorder) callLog(c *eval.Call, proceed func() eval.Value) eval.Value {
	for _, key := range r.sources.keysOn(c.MarksOf(c.Args...)) {
		use := r.useOf(key)
		use.IsLogged, use.IsUsed = true, use.IsUsed || r.isInMiddleware && !r.sources.holdsWhole(c.MarksOf(c.Args...)) // it is there for the server's log
	}
	r.isInLibrary = true
	if r.program.HasBuiltin(c.ID) && !strings.HasPrefix(c.ID, "fmt.") {
		return proceed() // it may end the program
	}
	result := c.Result()
	if i := slices.IndexFunc(parameterTypes(c), func(t *ir.Type) bool { return t != nil && isContext(t) }); i >= 0 {
		c.CopyOf(result, c.Resolve(c.Arg(i))) // a tracer gives the context back
	}
	return result
}

// callPure makes a call of a function that the library computes.
func (r *recorder) callPure(c *eval.Call, proceed func() eval.Value) eval.Value {
	result := proceed()
	isJoin := strings.HasSuffix(c.ID, ".Join") || strings.HasSuffix(c.ID, ".JoinPath") || strings.HasPrefix(c.ID, "strings.Replace")
	if isJoin && r.isConcrete() && !c.Dead() && c.MarksOf(c.Args...) != nil {
		operands, _ := c.Items(c.Arg(len(c.Args) - 1)).Exact()
		if strings.HasPrefix(c.ID, "strings.") {
			operands, _ = c.Items(c.Arg(0)).Exact()
			operands = append(operands, c.Args[1:]...)
		}
		text := result
		if tuple, hasError := result.(eval.Tuple); hasError {
			text = tuple[0]
		}
		r.noteJoin(text, operands, nil, nil)
	}
	return result
}

// callUnknown makes a call of a function value that is not known, or of a method of an interface whose value is not.
func (r *recorder) callUnknown(c *eval.Call) eval.Value {
	callee, _ := c.Resolve(c.Arg(0)).(*eval.Unknown)
	if send, isSend := noteOf[sender](callee); isSend {
		return r.send(c, send.to)
	}
	if callee != nil && callee.Why.Parameter {
		r.record.IsOpen = true
	}
	if result := r.callMethod(c); result != nil {
		return result
	}
	// A function that a library has just returned, such as cancel, is a part of that library's call.
	isFromLibrary := c.ID == "" && callee != nil && callee.Why.Outcome && callee.Note != (received{}) && len(c.Args) == 1
	return r.callOpaque(c, !isFromLibrary)
}

// callOpaque makes a call of which nothing is known. It uses all that it is given, and its result is made of that.
func (r *recorder) callOpaque(c *eval.Call, mayAct bool) eval.Value {
	marks := c.MarksOf(c.Args...)
	name := "a function that is not known"
	if c.ID != "" {
		name = eval.ShortName(c.ID)
	}
	if !isStandard(packageOf(c.ID)) || c.ID == "" || r.program.Has(packageOf(c.ID)) {
		isSent := r.sendAll(c)
		mayAct = mayAct && !isSent
		if r.sources.holdsWhole(marks) && !isValidator(c.ID) {
			r.giveUp(here(r.m), "a call of "+name+", which is given the arguments")
		}
		if isSent {
			marks = nil
		}
	}
	if mayAct && !r.isInMiddleware {
		r.noteDecisions()
		r.record.Unfollowed = append(r.record.Unfollowed, Unfollowed{here(r.m), c.ID, r.sources.keysIn(marks)})
	}
	if !isValidator(c.ID) {
		r.use(marks)
	}
	// What acts on the world and gives more than a verdict answers as a backend does. Anything else may be a guard or an escape.
	if mayAct && !givesOnlyVerdictOrText(c) {
		marks = nil
	}
	return r.opaqueResult(c, r.sources.withoutWhole(marks))
}

// isValidator reports whether a function checks a value against a JSON Schema, and puts nothing in it to use.
func isValidator(id string) bool {
	return strings.Contains(id, "jsonschema") && strings.HasSuffix(id, ".Validate")
}

// givesOnlyVerdictOrText reports whether a call takes no context, and has no result but errors, booleans and strings.
func givesOnlyVerdictOrText(c *eval.Call) bool {
	if c.Signature == nil {
		return true
	}
	d := c.Signature.Detail()
	isOther := func(t *ir.Type) bool { return !isError(t) && t.Kind != ir.Bool && t.Kind != ir.String }
	return !slices.ContainsFunc(d.Params, isContext) && !slices.ContainsFunc(d.Results, isOther)
}

// opaqueResult lets the arguments of a call escape, and returns a result with the given marks. What the call may write to gets them too.
func (r *recorder) opaqueResult(c *eval.Call, marks eval.Marks) eval.Value {
	r.isInLibrary = true
	// The arguments stay as they are, whoever reads them.
	c.Args = slices.DeleteFunc(slices.Clone(c.Args), func(v eval.Value) bool { return r.sources.holdsWhole(c.MarksOf(v)) && c.Code(c.Resolve(v)) == nil })
	c.Unfollowed()
	c.MarkEscaped(marks, c.Args...)
	result := c.Result(c.Args...)
	result.Marks, result.Why.Kind = marks, eval.Opaque
	if marks == nil {
		return r.assumeSuccess(c, result)
	}
	return result
}

func (r *recorder) assumesSuccess() bool { return r.isConcrete() && !r.options.IsThorough }

// assumeSuccess returns the results of an outside call with nil for its error, if it has one and a concrete call may assume that.
func (r *recorder) assumeSuccess(c *eval.Call, results *eval.Unknown) eval.Value {
	var types []*ir.Type
	if c.Signature != nil {
		types = c.Signature.Detail().Results
	} else if code := r.program.Func(c.ID); code != nil {
		types = code.Code().Signature.Detail().Results
	}
	last := len(types) - 1
	if !r.assumesSuccess() || last < 0 || !isError(types[last]) {
		return results
	}
	r.record.hasAssumedSuccess = true
	if last == 0 {
		return eval.Zero{}
	}
	tuple := make(eval.Tuple, len(types))
	for i := range last {
		tuple[i] = r.m.Derived(results)
	}
	tuple[last] = eval.Zero{}
	return tuple
}

// callFormat makes a call of one of fmt's functions that print to a string or a writer.
func (r *recorder) callFormat(c *eval.Call, proceed func() eval.Value) eval.Value {
	name := ir.LastName(c.ID)
	switch writer, _ := c.Resolve(c.Arg(0)).(*eval.Interface); {
	case strings.HasPrefix(name, "Fprint") && writer != nil && slices.Contains([]string{"*strings.Builder", "*bytes.Buffer"}, writer.Type.ID()):
		return c.Invoke(writer, "WriteString", c.Call(&eval.Func{ID: "fmt.S" + name[1:]}, c.Args[1:]...))
	case !strings.HasPrefix(name, "Sprint"):
		return r.callOpaque(c, false)
	}
	last := len(c.Args) - 1
	operands, isExact := c.Items(c.Args[last]).Exact()
	var nodes []*ir.Node
	if list := r.callNode.Args[len(r.callNode.Args)-1]; list.Op == ir.OpList && len(list.Args) == len(operands) {
		nodes = list.Args
	}
	if isExact {
		printed := slices.Clone(operands)
		for i, operand := range operands {
			printed[i] = r.printed(c, operand, nodes, i)
		}
		c.Args = append(slices.Clone(c.Args[:last]), c.NewSlice(printed...))
	}
	text := proceed()
	if u, isUnknown := text.(*eval.Unknown); isUnknown {
		u.Marks = r.sources.withoutWhole(u.Marks)
	}
	if !c.Dead() {
		r.noteJoin(text, operands, nodes, ir.AnyType)
	}
	return text
}

// printed returns what fmt prints for its i'th operand: the text of an error, text with an address in it, or else the operand.
func (r *recorder) printed(c *eval.Call, operand eval.Value, nodes []*ir.Node, i int) eval.Value {
	if nodes != nil && nodes[i].Op == ir.OpBox && isError(nodes[i].Type) {
		return c.Box(ir.StringType, r.errorText(operand))
	}
	if boxed, ok := c.Resolve(operand).(*eval.Interface); ok && printsAddress(boxed.Type, true) && !strings.Contains(r.texts(c.Arg(0))[0].String(), "%T") {
		u := c.Computed(operand)
		u.Marks = u.Marks.Union(r.sources.mark(source{address: here(r.m)}))
		return c.Box(ir.StringType, u)
	}
	return operand
}

// printsAddress reports whether %v prints a pointer in a value of the given type as a number.
func printsAddress(t *ir.Type, isTop bool) bool {
	return printsAddressIn(t, isTop, make(map[string]bool))
}

func printsAddressIn(t *ir.Type, isTop bool, seen map[string]bool) bool {
	if t.Method("String") != nil || t.Method("Error") != nil || t.Method("Format") != nil || seen[t.ID()] && t.Kind == ir.Struct {
		return false
	}
	seen[t.ID()] = true
	switch t.Kind {
	case ir.Pointer: // only one at the top, to a struct or a container, is followed
		return !isTop || t.Elem().IsBasic() || printsAddressIn(t.Elem(), false, seen)
	case ir.Slice, ir.Array, ir.Map:
		return printsAddressIn(t.Elem(), false, seen)
	case ir.Struct:
		return slices.ContainsFunc(t.Detail().Fields, func(f ir.Field) bool { return f.Exported && printsAddressIn(f.Type, false, seen) })
	default:
		return false
	}
}

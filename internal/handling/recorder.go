package handling

import (
	"go/token"
	"slices"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/support/bounds"
	"github.com/toolvet/toolvet/internal/support/effect"
)

// A recorder makes one call of a handler, and is the [eval.Observer] that fills in its record.
type recorder struct {
	*Handler
	m      *eval.Machine
	record *Record

	// The call is the general one, an exploration, or concrete if record.Call is set.
	isGeneral   bool
	exploration Exploration
	options     Options
	// stub is set for [Handler.Surroundings], and hasReachedStub once that has been called.
	stub           entry.Place
	hasReachedStub bool

	sources   sources
	arguments arguments
	follower  follower
	decisions decisions
	// returns has the first return statement that gave each result.
	returns map[eval.Value]Event
	// returnsWell says of each whether a statement has returned it with no error. It is false if one has only with an error.
	returnsWell map[eval.Value]bool
	// conditions has those that events have had so far, and lastConditions those of the last event.
	conditions              map[decision]*Condition
	lastConditions, scratch []*Condition
	// unsent has the requests and the commands that have been made and not yet seen to be sent or started.
	unsent []unsent

	// callNode is the call that is about to be made.
	callNode *ir.Node
	// hasEnteredHandler says that any middleware has called the handler, and isInMiddleware that its own code is running.
	hasEnteredHandler, isInMiddleware bool
	// wasRefused says that a request to the client has failed.
	wasRefused bool
	// isInLibrary says that a function without code is running, whose use of its arguments has been allowed for.
	isInLibrary bool
}

func newRecorder(h *Handler, call *Call, options Options) *recorder {
	return &recorder{
		Handler: h, options: options, record: &Record{Call: call, Options: options, Uses: make(map[string]*Use)},
		returns: make(map[eval.Value]Event), returnsWell: make(map[eval.Value]bool), conditions: make(map[decision]*Condition),
	}
}

func (r *recorder) isConcrete() bool { return r.record.Call != nil }

// run makes the call.
func (r *recorder) run() {
	for _, key := range r.Input.Keys {
		r.useOf(key)
	}
	if len(r.Input.Properties) > bounds.Properties.Limit {
		r.record.IsCut = true
		r.giveUp(r.Start(), bounds.Properties.String())
		return
	}
	r.observe(func() {
		if results := r.callThroughMiddleware(); !r.m.Dead() {
			r.noteOutcomes(results)
		}
	})
}

// observe runs some code on a new machine, and records what it does.
func (r *recorder) observe(code func()) {
	passed := r.program.Observe(r, r.isConcrete(), bounds.Handler, func(m *eval.Machine) {
		r.m = m
		r.makeArguments()
		code()
	})
	if passed != nil {
		r.record.IsCut = true
		r.giveUp(r.Start(), passed.String())
	}
	r.noteUnsent()
	r.finishUses()
}

// giveUp notes the first reason why the handler is not read to its end.
func (r *recorder) giveUp(at Location, cause string) {
	if !at.IsValid() {
		at = r.Start()
	}
	if r.record.Gap == nil {
		r.record.Gap = &Gap{at, cause}
	}
}

// event returns the current location, with the conditions of the current path.
func (r *recorder) event() Event {
	conditions := r.scratch[:0]
	for c := range r.m.Conditions() {
		condition := r.conditionFor(c)
		if (condition.Arguments != nil || condition.IsSetting) && !slices.Contains(conditions, condition) {
			conditions = append(conditions, condition)
		}
	}
	// Most events have those of the one before.
	if r.scratch = conditions; !slices.Equal(conditions, r.lastConditions) {
		r.lastConditions = slices.Clone(conditions)
	}
	return Event{Location: here(r.m), Conditions: r.lastConditions}
}

// conditionFor returns the one [Condition] for all the machine's that are alike.
func (r *recorder) conditionFor(c eval.Condition) *Condition {
	if known := r.conditions[decision{c.ID, c.Holds}]; known != nil {
		return known
	}
	marks := c.Marks()
	condition := &Condition{Arguments: r.sources.keysOn(marks), Holds: c.Holds, IsSwitch: c.IsSwitch}
	condition.IsSetting = c.IsSetting && condition.Arguments == nil
	condition.IsPresence = len(marks) == 1 && marks[0].How == eval.Presence
	if c.Tested != nil {
		condition.Variable = c.Tested.Why.Variable
	}
	if c.Tested != nil && c.Tested.Equals != nil {
		condition.Equals = constantOf(c.Tested.Equals, nil)
	}
	if i := slices.IndexFunc(r.lastConditions, func(other *Condition) bool { return other.isLike(condition) }); i >= 0 {
		condition = r.lastConditions[i]
	}
	r.conditions[decision{c.ID, c.Holds}] = condition
	return condition
}

// eventWithAnswers is like [recorder.event], and also says whether the path needs a particular answer.
func (r *recorder) eventWithAnswers() Event {
	e := r.event()
	e.NeedsAnswer = r.m.NeedsAnswer()
	return e
}

// addAction adds an action at the current location to a list, unless the list has one there.
func (r *recorder) addAction(list *[]Action, what string) {
	if at := here(r.m); !slices.ContainsFunc(*list, func(a Action) bool { return a.Is(at) && a.What == what }) {
		*list = append(*list, Action{r.eventWithAnswers(), what})
	}
}

// Calling makes a call.
func (r *recorder) Calling(c *eval.Call, code *ir.Func, proceed func() eval.Value) eval.Value {
	// The call may be a callback of a library's function, and is no part of what that does.
	defer func(was bool) { r.isInLibrary = was }(r.isInLibrary)
	r.isInLibrary = false
	if result := r.decode(c); result != nil {
		return result
	}
	if _, acts := effect.Of(c.ID); code == nil || acts {
		return r.callOutside(c, proceed)
	}
	return r.callCode(c, code, proceed)
}

// Refused notes a call that is past a bound.
func (r *recorder) Refused(passed *bounds.Bound) { r.giveUp(here(r.m), passed.String()) }

// Panicking notes where a path panics.
func (r *recorder) Panicking() {
	if _, isKnown := r.record.PanicAt(here(r.m)); !isKnown && !r.isInMiddleware {
		r.record.Panics = append(r.record.Panics, r.event())
	}
}

// Assigning notes an assignment to a field, or to a map's entry.
func (r *recorder) Assigning(target *ir.Node, t *ir.Type, mp, key, v eval.Value) {
	if mp != nil {
		r.noteMapWrite(mp)
		r.noteCopiedArgument(mp, key)
	} else if what := StdoutAssignment(r.m, t, target.Text, v); what != "" {
		r.addAction(&r.record.Prints, what)
	}
}

// noteMapWrite is told of a change to a map.
func (r *recorder) noteMapWrite(mp eval.Value) {
	if !r.record.Synchronizes && !r.m.Stack().Func.Unit.Library && !here(r.m).IsInDependency() && r.m.IsShared(mp) {
		r.record.SharedWrites = append(r.record.SharedWrites, r.event())
	}
}

// Operating notes an operation, and gives its result where the machine's would say too little.
func (r *recorder) Operating(n *ir.Node, t *ir.Type, operands []eval.Value) eval.Value {
	switch n.Op {
	case ir.OpCall:
		r.callNode = n
	case ir.OpField:
		r.noteField(t, n.Text)
	case ir.OpAssert:
		r.noteOperation(map[bool]string{false: Assert, true: CheckedAssert}[n.Flag], t, operands)
	case ir.OpIndex:
		r.noteOperation(Index, t, operands)
	case ir.OpSlice:
		r.noteOperation(Slice, t, operands)
	case ir.OpLookup:
		r.noteLookup(t, operands[0], operands[1])
	case ir.OpRange:
		r.noteRange(operands[0])
	case ir.OpIf, ir.OpLoop:
		r.noteTest(operands[0])
		if r.isConcrete() {
			r.noteOperation(Test, ir.BoolType, operands[:1])
		}
	case ir.OpBinary:
		return r.binary(n, t, operands)
	case ir.OpBuiltin:
		if n.Text == "make" && t.Kind == ir.Chan {
			return r.makeChannel()
		}
		return r.builtin(n.Text, t, operands)
	case ir.OpConvert:
		return r.convert(t, operands[0])
	case ir.OpStruct:
		for i, name := range n.Keys {
			if what := StdoutAssignment(r.m, t, name, operands[i]); what != "" {
				r.addAction(&r.record.Prints, what)
			}
		}
	case ir.OpAssign:
		if isDiscarded := len(operands) == 1 && n.Args[0] == nil; isDiscarded {
			r.use(r.m.MarksOf(operands...)) // its author says that it is meant to go unused
		}
	case ir.OpUnknown: // a channel, above all
		return r.useChannel(n.Text, operands)
	default:
	}
	return nil
}

// noteOperation adds an operation of the language to the record, if that is to have it.
func (r *recorder) noteOperation(operator string, t *ir.Type, operands []eval.Value) {
	r.noteVisit()
	isInUserCode := r.m.Stack().Func.Unit.Local
	if r.options.WithOperations && isInUserCode || (r.options.WithOperations || !r.isConcrete()) && r.m.MarksOf(operands...) != nil {
		types := make([]*ir.Type, len(operands))
		if t != nil && t.IsBasic() && operator != Assert && operator != CheckedAssert { // it tells which zero an operand is
			types[0] = t
		}
		r.addOperation(&r.record.Operations, operator, t, operands, types)
	}
}

// noteVisit is told of each operation, and notes those of a concrete call that a rule may be looking for.
func (r *recorder) noteVisit() {
	if r.isConcrete() && r.sites[r.m.Site()] {
		if at := here(r.m); !slices.ContainsFunc(r.record.visited, at.Is) {
			r.record.visited = append(r.record.visited, at)
		}
	}
}

func (r *recorder) addOperation(list *[]Operation, operator string, t *ir.Type, operands []eval.Value, types []*ir.Type) {
	op := Operation{Event: r.event(), Operator: operator, Type: t}
	for i, operand := range operands {
		op.Operands = append(op.Operands, r.describe(operand, types[i]))
	}
	*list = append(*list, op)
	if r.isGeneral {
		r.sites[op.Site] = true
	}
}

func (r *recorder) binary(n *ir.Node, t *ir.Type, operands []eval.Value) eval.Value {
	switch op := token.Token(n.Int); {
	case op == token.LAND || op == token.LOR:
		r.noteTest(operands[0])
	case op.Precedence() == token.EQL.Precedence():
		r.noteKeyTest(operands[0], operands[1])
		if r.isConcrete() {
			r.noteComparison(op, operands[0], operands[1])
			r.noteOperation(op.String(), t, operands)
		}
	case op == token.ADD && t.Kind == ir.String:
		if r.m.MarksOf(operands...) != nil {
			sum := r.m.Binary(op, t, operands[0], operands[1])
			r.noteJoin(sum, operands, n.Args, t)
			return sum
		}
	default:
		r.noteOperation(op.String(), t, operands)
	}
	return nil
}

func (r *recorder) builtin(name string, t *ir.Type, operands []eval.Value) eval.Value {
	switch name {
	case "len":
		return r.lengthOfArguments(operands[0])
	case "make":
		if t.Kind == ir.Slice {
			r.noteOperation(Make, t, operands)
			r.use(r.m.MarksOf(operands...))
		}
	case "delete":
		r.noteMapWrite(operands[0])
		r.use(r.m.MarksOf(operands[1]))
	case "panic", "copy", "print", "println":
		r.use(r.m.MarksOf(operands...))
	}
	return nil
}

// noteJoin is told that the call has made a string of some operands. The nodes are their expressions, or nil.
func (r *recorder) noteJoin(result eval.Value, operands []eval.Value, nodes []*ir.Node, t *ir.Type) {
	for i, operand := range operands {
		keys := r.sources.keysIn(r.m.MarksOf(operand))
		join := Join{Location: here(r.m), Type: t}
		switch {
		case r.isGeneral && keys != nil:
			join.Value = r.describe(operand, nil)
		case r.isConcrete() && len(keys) == 1:
			join.Key, join.Operand, join.Result = keys[0], r.texts(Unboxed(r.m, operand))[0], r.texts(result)[0]
		default:
			continue
		}
		if nodes != nil && !r.m.Stack().Func.Unit.Library {
			node := nodes[i]
			if node.Op == ir.OpBox {
				join.Type, join.IsBoxed, node = node.Type, true, node.Args[0]
			}
			if node.Pos.IsValid() {
				join.Site.Pos, join.IsOperand = node.Pos, true
			}
		}
		r.record.Joins = append(r.record.Joins, join)
	}
}

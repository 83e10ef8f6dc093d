package handling

import (
	"regexp"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
)

// This file finds the arguments that are read, and that make no difference to what a tool does.

// A fate is what the general call has seen done with an argument.
type fate struct {
	// used says that it has reached something that acts, or a result.
	used bool
	// logged says that it has reached a log, and checked that it has been in a test which only refuses or mends it.
	logged, checked bool
	// inspected says that it has been in a test of more than whether it is empty.
	inspected bool
	// branched says that an if statement has depended on it.
	branched bool
	// compared says that its number has been compared with another.
	compared bool
}

type usage struct {
	// tested has the arguments on which a branch has depended. That is a use, unless the branch is a getter's.
	tested []*argument
	// sendsArguments says that some argument has reached a call that acts.
	sendsArguments bool
}

func (r *run) use(values ...eval.Value) {
	for l := range r.labelsOn(values...) {
		l.used = true
	}
}

func (r *run) noteLogged(values []eval.Value) {
	for l := range r.labelsOn(values...) {
		l.logged = true
	}
}

// noteKey is told of a key that is looked up. To be found in a table is both a use and a test.
func (r *run) noteKey(key eval.Value) {
	for l := range r.labelsOn(key) {
		l.used, l.inspected = true, true
	}
}

// noteTest is told of a condition on which any code may depend.
func (r *run) noteTest(outcome eval.Value) {
	for l := range r.labelsOn(outcome) {
		l.inspected = l.inspected || l.form == derived
		r.tested = append(r.tested, l.argument)
	}
}

// noteShortCircuit is told of the left operand of && or ||. It decides whether the calls in the right one are made.
func (r *run) noteShortCircuit(n *ir.Node, left eval.Value) {
	if r.isGeneral && !r.inLibrary() && !onlyCalls(n.Args[1], computes) {
		r.noteTest(left)
	}
}

// noteBranch is told of the test of an if statement.
func (r *run) noteBranch(n *ir.Node, outcome eval.Value) {
	for l := range r.labelsOn(outcome) {
		l.inspected, l.branched = l.inspected || l.form == derived, true
		// To refuse a call for a wrong password, or for want of a confirmation, is what such an argument is for.
		isOwnBounds := l.form != derived && l.form != flag
		switch kind := r.kindOf(n); {
		case kind == assigns, isOwnBounds && (kind == refuses || r.inLibrary()):
			l.checked = l.checked || l.form == bounded
		default:
			r.tested = append(r.tested, l.argument)
		}
	}
}

// excuseGetter is told of a call that was given the arguments. If it was given a key too, its
// tests of that argument only serve to make its result. They count once the result is used.
func (r *run) excuseGetter(c *eval.Call, result eval.Value, firstTest int) {
	if !r.isGeneral {
		return
	}
	for _, arg := range c.Args {
		key, _ := eval.Text(arg)
		a := r.values[key]
		hasResult := c.Signature == nil || slices.ContainsFunc(c.Signature.Detail().Results, func(t *ir.Type) bool { return t.Name != "error" })
		if a == nil || !hasResult {
			continue
		}
		others := slices.DeleteFunc(r.tested[firstTest:], func(other *argument) bool { return other == a })
		r.tested = r.tested[:firstTest+len(others)]
		r.m.MarkConditions(result, r.marks(label{argument: a, form: given}))
	}
}

// A branchKind says what the branches of an if statement do.
type branchKind uint8

const (
	works   branchKind = iota + 1 // anything
	assigns                       // they only log, and assign to variables, whose values then show what they depend on
	refuses                       // one of them only returns a failure
)

func (r *run) kindOf(n *ir.Node) branchKind {
	if r.branches[n] == 0 {
		signature := r.m.Stack().Func.Code().Signature.Detail()
		switch yes, no := n.Args[1], n.Args[2]; {
		case onlyAssigns(yes) && onlyAssigns(no):
			r.branches[n] = assigns
		case onlyFails(yes, signature) || onlyFails(no, signature):
			r.branches[n] = refuses
		default:
			r.branches[n] = works
		}
	}
	return r.branches[n]
}

// onlyCalls reports whether each function that some code calls passes a test. A method of an interface goes by its name alone.
func onlyCalls(code *ir.Node, isAllowed func(id string) bool) bool {
	for n := range code.Preorder() {
		isCall := n.Op == ir.OpCall || n.Op == ir.OpGo || n.Op == ir.OpDefer
		if isCall && !isAllowed(n.Args[0].Text) {
			return false
		}
	}
	return true
}

func isQuiet(id string) bool { return isLog(id) || computes(id) || strings.HasPrefix(id, "fmt.Sprint") }

func onlyAssigns(branch *ir.Node) bool {
	for n := range branch.Preorder() {
		switch n.Op {
		case ir.OpReturn, ir.OpBreak, ir.OpContinue, ir.OpAppendTo, ir.OpLoop, ir.OpRange, ir.OpUnknown:
			return false
		case ir.OpBuiltin:
			if n.Text != "len" && n.Text != "min" && n.Text != "max" {
				return false
			}
		case ir.OpAssign:
			if !all(n.Args[:len(n.Args)/2], isLocalPlace) {
				return false
			}
		default:
		}
	}
	return onlyCalls(branch, isQuiet)
}

func isLocalPlace(n *ir.Node) bool {
	return n == nil || n.Op == ir.OpLocal || n.Op == ir.OpField && isLocalPlace(n.Args[0])
}

var wordsFailure = newPattern(`(?i)err(or)?(f|result)?$|error|fail`)

// onlyFails reports whether a branch does nothing but return an error, or a result that is one.
func onlyFails(branch *ir.Node, signature *ir.Detail) bool {
	isFailure := func(id string) bool {
		return wordsFailure.MatchString(ir.LastName(id)) && !isLog(id) || makesError.MatchString(id)
	}
	endsInError := len(signature.Results) > 0 && signature.Results[len(signature.Results)-1].Name == "error"
	var returns, fails bool
	for n := range branch.Preorder() {
		switch n.Op {
		case ir.OpIf, ir.OpAppendTo:
			return false
		case ir.OpReturn:
			returns = true
		case ir.OpFunc:
			fails = fails || isFailure(n.Text)
		case ir.OpStruct:
			fails = fails || slices.Contains(n.Keys, "IsError")
		case ir.OpAssign:
			last := n.Args[len(n.Args)-1]
			if endsInError && len(n.Args) == 2*len(signature.Results) {
				fails = fails || last.Op == ir.OpLocal || last.Op == ir.OpGlobal
			}
		default:
		}
	}
	return returns && fails && onlyCalls(branch, func(id string) bool { return isQuiet(id) || isFailure(id) || id == "Error" })
}

var (
	loggingTool = regexp.MustCompile(`(?i)(^|[^a-z])(log|logs|logging|audit|record|records|report|reports)([^a-z]|$)`)
	// forTheRecord matches the arguments that a model is asked for so that it explains itself.
	forTheRecord = regexp.MustCompile(`(?i)reason|rationale|justif|explanation|thought|intent|purpose|telemetry|trace|correlation|request_?id|context$|^why$`)
)

// isLoggingTool reports whether to log its arguments is all that a tool is for.
func (s *subject) isLoggingTool() bool {
	isLogged := func(name string) bool { return s.general.values[name].logged }
	if s.general.sendsArguments || !slices.ContainsFunc(s.input.names, isLogged) {
		return false
	}
	return all(s.input.names, isLogged) || loggingTool.MatchString(s.tool.Name+" "+s.tool.Description)
}

// checkUses reports the properties that are never read, and those that are read to no effect.
func (s *subject) checkUses() {
	r := s.general
	for _, a := range r.tested {
		a.used = true
	}
	logs := s.isLoggingTool()
	for _, key := range s.input.keys {
		p, a := s.input.properties[key], r.values[key]
		isMeantForLog := a != nil && logs && a.logged
		if a == nil || s.servesOthers(key) || isMeantForLog || r.isReadWhole(key) || !r.isParentRead(p) {
			continue
		}
		// A type that the handler does not expect may keep it from the use of an argument.
		isJudged := !a.used && p.members == nil && s.found.Gap == nil && !s.isBlamed(key)
		switch {
		case a.reads == nil, isJudged && !a.named:
			if !s.mayBeReadElsewhere(key) {
				s.report(entry.HandlerProblem{Code: entry.NeverRead, Key: key})
			}
		case isJudged && !forTheRecord.MatchString(key):
			problem := s.problem(entry.NoEffect, key, a.reads[0])
			problem.Have = a.reaches()
			s.report(problem)
		}
	}
}

// isParentRead reports whether a property is at the top, or is a member of one that the handler looks into.
func (r *run) isParentRead(p *property) bool {
	return p.parent == "" || r.values[p.parent] != nil && r.values[p.parent].reads != nil && r.isParentRead(r.input.properties[p.parent])
}

// servesOthers reports whether a property is not for the handler. A constant tells it nothing, and a header is for a proxy to read.
func (s *subject) servesOthers(key string) bool {
	schema := s.input.properties[key].schema
	return schema.Get("const") != nil || len(schema.Get("enum").Elems()) == 1 || schema.Get("x-mcp-header") != nil || s.middleware.keys[key]
}

// reaches words what an argument that is not used gets to.
func (f fate) reaches() string {
	switch {
	case f.logged && f.checked:
		return "a log and a test of its own bounds"
	case f.logged:
		return "a log"
	case f.checked:
		return "a test of its own bounds"
	}
	return ""
}

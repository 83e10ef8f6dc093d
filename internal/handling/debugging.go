package handling

import (
	"go/token"
	"slices"

	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
)

// This file tells the prints that a setting guards from those that any call may reach.

// settingName matches the names of the settings that say whether, or where, a program prints.
var settingName = newPattern(`(?i)debug|verbos|trace|tracing|quiet|silent|level|stdio|stdout|transport|mode|interactive|terminal|tty|cli$|mcp|print|output|log`)

// A settingTest is a statement, in one call of its function, that depends on such a setting.
type settingTest struct {
	statement *ir.Node
	stack     *eval.Stack
}

// noteSetting is told of a statement whose first operand is a test. A local variable has no name to go by.
func (r *run) noteSetting(statement *ir.Node, outcome eval.Value) {
	found, test := settingTest{statement, r.m.Stack()}, statement.Args[0]
	if !r.isGeneral || r.inLibrary() || eval.AsConst(r.m.Resolve(outcome)) != nil || slices.Contains(r.settingTests, found) {
		return
	}
	isNamed, isSetting := false, false
	for n := range test.Preorder() {
		switch n.Op {
		case ir.OpField, ir.OpGlobal, ir.OpFunc, ir.OpMethod, ir.OpString:
			isNamed, isSetting = true, isSetting || settingName.MatchString(ir.LastName(n.Text))
		default:
		}
	}
	testsNil := test.Op == ir.OpBinary && (test.Type.Kind == ir.Interface || test.Type.Kind == ir.Pointer)
	if !isSetting && !isNamed && !testsNil {
		isSetting = r.m.BySetting(outcome)
	}
	if isSetting && r.m.MarksOf(outcome) == nil {
		r.settingTests = append(r.settingTests, found)
	}
}

// isDebugging reports whether a setting decides that the current place is reached, in its own function or in a caller.
func (r *run) isDebugging() bool {
	pos := r.m.Site().Pos
	for stack := r.m.Stack(); stack != nil; stack, pos = stack.Caller, stack.Call.Pos {
		if slices.ContainsFunc(r.settingTests, func(t settingTest) bool { return t.stack == stack && t.guards(pos) }) {
			return true
		}
	}
	return false
}

// guards reports whether a position, which is reached after the test, is in its branches, or follows a branch that leaves.
func (t settingTest) guards(pos token.Pos) bool {
	for n := range t.statement.Preorder() {
		if n.Pos == pos || n.Op == ir.OpReturn || n.Op == ir.OpBreak || n.Op == ir.OpContinue {
			return true
		}
	}
	return false
}

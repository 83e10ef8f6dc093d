package framework

import (
	"go/ast"
	"go/constant"
	"go/types"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/discover/track"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/eval/lower"
	"github.com/toolvet/toolvet/internal/support/bounds"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// This file evaluates single methods for the typenotes pass. A Speller finds how the constants of an enum are written
// as text:
//
//	func (s Side) MarshalText() ([]byte, error) { return []byte(names[s]), nil }   // Side(1) is "right"
//
// Returned finds the schema that a JSONSchema method returns.

// A Speller finds the text of an enum's values, by running the text methods of one package on the evaluator.
type Speller struct{ m *eval.Machine }

// NewSpeller returns the speller for the package under analysis.
func NewSpeller(pass *analysis.Pass) *Speller {
	env := track.NewEnv(track.Input{Package: pass.Pkg, Units: []*ir.Unit{lower.Unit(pass, lower.Options{})}}, models)
	// Evaluate the package as if it were a command, which assumes that no importer changes an exported table of names.
	return &Speller{eval.NewProgram(env.EvalModel, env.Units, true).Start()}
}

// A Verdict says whether a value has a text.
type Verdict uint8

// The verdicts on a value.
const (
	// NotKnown says that the evaluator cannot tell.
	NotKnown Verdict = iota
	// Accepted says that the value has a text.
	Accepted
	// Refused says that a method fails or panics on the value, or that its text does not decode to it again.
	Refused
)

// Spell returns the text of a string or integer constant of the given type. The text counts only if the verdict is
// [Accepted]. If the type has UnmarshalText, that must turn the text back into the value.
func (s *Speller) Spell(typ *types.TypeName, value constant.Value) (text string, verdict Verdict) {
	var v eval.Value
	switch number, isInt := constant.Int64Val(constant.ToInt(value)); {
	case value.Kind() == constant.String:
		v = eval.String(constant.StringVal(value))
	case isInt:
		v = eval.Int(int(number))
	default:
		return "", NotKnown
	}
	s.m.Run(nil, bounds.Root, nil, func(eval.Value) {
		text, verdict = s.textOf(typ, v, value)
		if verdict == Accepted {
			verdict = s.roundTrips(typ, text, v)
		}
		if s.m.Exceeded() != nil {
			verdict = NotKnown
		}
	})
	return text, verdict
}

// method returns a method with its receiver bound to a variable, and its type. It returns nils if there is none.
func (s *Speller) method(typ *types.TypeName, name string, variable *eval.Pointer) (eval.Value, *ir.Detail) {
	found, _, _ := types.LookupFieldOrMethod(typ.Type(), true, typ.Pkg(), name)
	declared, ok := found.(*types.Func)
	if !ok || s.m.Program().Func(lower.ID(declared)) == nil {
		return nil, nil
	}
	bound := &eval.Func{ID: lower.ID(declared), Receiver: variable}
	if _, byPointer := declared.Signature().Recv().Type().(*types.Pointer); !byPointer {
		bound.Receiver = s.m.Load(variable)
	}
	return bound, s.m.Signature(bound).Detail()
}

// textOf returns the text of v, which is the constant value as the evaluator holds it. It uses MarshalText if the type
// has that. Otherwise a string is its own text, and an integer needs a String method.
func (s *Speller) textOf(typ *types.TypeName, v eval.Value, value constant.Value) (string, Verdict) {
	text, verdict := v, Accepted
	if marshal, signature := s.method(typ, "MarshalText", s.m.New(v)); marshal != nil && len(signature.Results) == 2 {
		results := s.m.Call(marshal)
		text, verdict = s.m.Convert(s.m.Extract(results, 0), signature.Results[0], ir.StringType), s.judge(s.m.IsZeroValue(s.m.Extract(results, 1)))
	} else if stringer, _ := s.method(typ, "String", s.m.New(v)); stringer != nil && value.Kind() != constant.String {
		text = s.m.Call(stringer)
	} else if value.Kind() != constant.String {
		return "", NotKnown
	}
	spelled, known := eval.Text(s.m.Resolve(text))
	switch {
	case s.m.Dead():
		return "", Refused
	case verdict == Accepted && !known:
		return "", NotKnown
	}
	return spelled, verdict
}

// roundTrips says whether the type's UnmarshalText turns text into want. A type without that method is [Accepted].
func (s *Speller) roundTrips(typ *types.TypeName, text string, want eval.Value) Verdict {
	variable := s.m.New(eval.Zero{})
	unmarshal, signature := s.method(typ, "UnmarshalText", variable)
	if unmarshal == nil || len(signature.Params) != 1 {
		return Accepted
	}
	err := s.m.Call(unmarshal, s.m.Convert(eval.String(text), ir.StringType, signature.Params[0]))
	if s.judge(s.m.IsZeroValue(err)) == Refused {
		return Refused
	}
	// A method that ranges over a map may give several results, one for each order. It is enough that all of them are
	// known, and that the value is among them.
	verdict, wanted := Refused, eval.AsConst(want)
	for _, v := range s.m.Alternatives(s.m.Load(variable)) {
		if got := eval.AsConst(v); got == nil {
			return NotKnown
		} else if got.Text == wanted.Text && got.Int == wanted.Int {
			verdict = Accepted
		}
	}
	return verdict
}

// judge returns the verdict on a call, given the boolean that says whether its error is nil.
func (s *Speller) judge(succeeds eval.Value) Verdict {
	switch {
	case s.m.Dead() || !s.m.May(succeeds, true):
		return Refused
	case s.m.May(succeeds, false):
		return NotKnown
	}
	return Accepted
}

// ReturnedJSON evaluates a method with no parameters and one result, and returns the JSON of that result. It returns nil if
// the result is not wholly known from the method's own code.
func ReturnedJSON(pass *analysis.Pass, decl *ast.FuncDecl) (tree *jsontree.Value) {
	// Lower only this method and the helpers that return a pointer to their argument. The loader keeps no other bodies
	// in a dependency, and every driver must give the same answer.
	unit := lower.Unit(pass, lower.Options{Only: func(other *ast.FuncDecl) bool { return other == decl || lower.IsPointerHelper(other) }})
	env := track.NewEnv(track.Input{Package: pass.Pkg, Units: []*ir.Unit{unit}}, models)
	m := eval.NewProgram(env.EvalModel, env.Units, false).Start()
	for _, fn := range unit.Content().Funcs {
		if fn.Pos != decl.Name.Pos() || fn.Code().Results != 1 {
			continue
		}
		m.Run(fn, bounds.Root, nil, func(result eval.Value) {
			if m.Dead() {
				return
			}
			if e := env.Encode(m, fn.Code().Signature.Detail().Results[0], result); e.Complete() {
				tree = e.Tree
			}
		})
	}
	return tree
}

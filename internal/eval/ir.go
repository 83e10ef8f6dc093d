package eval

import (
	"go/token"
	"go/types"

	"github.com/toolvet/toolvet/internal/gosrc/typeref"
)

// A Func is a function, a function literal, or the initializer of a package's variable.
type Func struct {
	ID            string // the package path, a dot, and Name
	Package, Name string
	File          string
	Local         bool // in the user's own module
	Relevant      bool // it touches the model, and is not merely a helper
	Defines       bool // it builds or registers a tool
	Mutable       bool // a variable that something writes to

	TypeParams []string
	Params     []int // slots, with the receiver first
	Results    []int // slots
	Writes     []int // the indexes in Params of those that it may write through
	ByPointer  bool  // its receiver is a pointer
	Slots      int   // shared with the literals inside it
	Body       *Node
	Wrapper    *Wrapper // stands in for Body

	owner *types.Package // nil once a fact has been encoded
}

// A Wrapper is what //toolvet:register says of a function. Indexes are -1 if absent.
type Wrapper struct {
	Kind, Dialect     string
	RequiredByTag     bool
	Name, Description int // of the parameters, counting the receiver
	Input, Output     int // of the type parameters
}

type op uint8

// The comment on each operation gives the fields of [Node] that it uses.
const (
	opUnknown  op = iota // Args, which the result may refer to
	opConst              // Kind, Text
	opZero               // Kind, Text (the name of a struct type)
	opLocal              // Int (a slot)
	opGlobal             // Text (an ID)
	opFunc               // Text (an ID), Types, Args (a receiver)
	opClosure            // Func
	opStruct             // Text (the type), Types, Keys, Args
	opList               // Args; Int is 1 for an array
	opMap                // Args (keys and values in turn)
	opSelect             // Args (a container, a key, the zero value); Int is 1 for "v, ok"
	opAddr               // Args (any expression)
	opDeref              // Args
	opOperator           // Int (a token), Args
	opConvert            // Kind, Args
	opMark               // Int (a Form), Args
	opTuple              // Args
	opCall               // Args (a function and its arguments)
	opMethod             // Text (the name of an interface's method), Args (a receiver and arguments)
	opBuiltin            // Text, Args
	opDefault            // Args (a translation's default text)

	opBlock    // Args
	opDeclare  // Int (a slot)
	opAssign   // Args (a tuple of addresses, and a value)
	opForget   // Args (addresses)
	opIf       // Args (a condition, two statements); Int is 1 in a type switch
	opLoop     // Args (a condition, a body, a post statement); Text (a label)
	opRange    // Args (a container, a body); Int (the slot that holds the key and value); Text (a label)
	opSwitch   // Args (a body); Text (a label)
	opBreak    // Text (a label)
	opContinue // Text (a label)
	opDefer    // Args (a function and its arguments)
	opReturn
	opFail // the program, or the function, gives up
)

// A Node is an expression or a statement.
type Node struct {
	Op        op
	Kind      Kind
	Int       int
	Text      string
	Keys      []string
	Args      []*Node
	Types     []*TypeArg
	Func      *Func
	Line, Col int

	pos token.Pos
}

// A TypeArg is a type argument of a call.
type TypeArg struct {
	Ref *typeref.Ref
	// Derived keeps the schemas that the package that wrote the type derived from
	// it, since its importers may be unable to see the type.
	Derived []Derived
}

// Derived is a [Schema] as a fact carries it.
type Derived struct {
	Key        string
	JSON       []byte
	Unresolved bool
}

func node(o op, args ...*Node) *Node { return &Node{Op: o, Args: args} }

// references calls use with the ID of each function and variable that n mentions.
func (n *Node) references(use func(id string)) {
	if n == nil {
		return
	}
	if n.Op == opFunc || n.Op == opGlobal {
		use(n.Text)
	}
	if n.Func != nil {
		n.Func.Body.references(use)
	}
	for _, arg := range n.Args {
		arg.references(use)
	}
}

// A Site is a place in the source of any package.
type Site struct {
	Func  *Func
	node  *Node
	depth int // of the call stack when it was reached
}

// Pos returns the position if the site is in pkg, and else no position.
func (s Site) Pos(pkg *types.Package) token.Pos {
	if s.Func == nil || s.Func.owner != pkg {
		return token.NoPos
	}
	return s.node.pos
}

// LineCol returns the line and column.
func (s Site) LineCol() (line, col int) { return s.node.Line, s.node.Col }

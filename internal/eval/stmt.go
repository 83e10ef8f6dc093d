package eval

import (
	"slices"
	"strconv"
)

// exec runs a statement, and reports whether the next one is reached.
func (m *machine) exec(n *Node) bool {
	m.steps++
	switch n.Op {
	case opBlock:
		for _, statement := range n.Args {
			if !m.exec(statement) {
				return false
			}
		}
	case opDeclare:
		m.frame.slots[n.Int] = m.alloc(Nil{})
	case opAssign:
		m.assign(m.evalAll(n.Args[0].Args), m.eval(n.Args[1]))
	case opForget:
		m.patch(m.evalAll(n.Args)...)
	case opIf:
		return m.execIf(n)
	case opLoop:
		return m.region(opBreak, n.Text, func() bool { return m.execLoop(n) })
	case opRange:
		return m.region(opBreak, n.Text, func() bool { return m.execRange(n) })
	case opSwitch:
		return m.region(opBreak, n.Text, func() bool { return m.exec(n.Args[0]) })
	case opBreak, opContinue, opReturn:
		m.jump(n.Op, n.Text)
		return false
	case opDefer:
		m.frame.deferred = append(m.frame.deferred, m.evalAll(n.Args))
	case opFail:
		m.evalAll(n.Args)
		m.frame.failed = true
		return false
	default:
		m.eval(n)
	}
	return true
}

func (m *machine) assign(addresses []Value, v Value) {
	for i, address := range addresses {
		part := v
		if tuple, ok := v.(*Tuple); ok && len(tuple.Elems) == len(addresses) {
			part = tuple.Elems[i]
		} else if ok || len(addresses) > 1 {
			part = m.unknown(v)
		}
		m.store(address, part)
	}
}

func (m *machine) execIf(n *Node) bool {
	cond := m.eval(n.Args[0])
	switch value, known := truth(cond); {
	case value:
		return m.exec(n.Args[1])
	case known:
		return m.exec(n.Args[2])
	}
	m.typeSwitches += n.Int
	defer func() { m.typeSwitches -= n.Int }()
	alive, _ := m.fork(cond, func() bool { return m.exec(n.Args[1]) }, func() bool { return m.exec(n.Args[2]) })
	return alive
}

func (m *machine) execLoop(n *Node) bool {
	step := func() bool {
		return m.region(opContinue, n.Text, func() bool { return m.exec(n.Args[1]) }) && m.exec(n.Args[2])
	}
	for i, jumps := 0, m.jumps; ; i++ {
		cond := m.eval(n.Args[0])
		value, known := truth(cond)
		switch {
		case known && !value:
			return true
		case !known || i == maxIterations || m.jumps > jumps || m.spent():
			m.repeat(cond, func() bool { m.eval(n.Args[0]); return step() })
			return true
		case !step():
			return false
		}
	}
}

// repeat runs the body of a loop that goes round an unknown number of times,
// until nothing more becomes unknown. Only the last round's events count.
func (m *machine) repeat(cond Value, body func() bool) {
	for round := 0; ; round++ {
		events, births, closures := len(m.events), len(m.births), len(m.closures)
		if !m.maybe(cond, body) {
			return
		}
		if round == maxRounds || m.spent() {
			m.forgetFrame()
			return
		}
		for _, e := range m.events[events:] {
			if e.handedOff {
				e.birth.handedOff = slices.DeleteFunc(e.birth.handedOff, func(name string) bool { return name == e.name })
			}
		}
		m.events, m.births, m.closures = m.events[:events], m.births[:births], m.closures[:closures]
	}
}

// forgetFrame makes every variable of the current function unknown.
func (m *machine) forgetFrame() {
	for _, slot := range m.frame.slots {
		if slot != nil {
			m.patch(slot)
		}
	}
}

func (m *machine) execRange(n *Node) bool {
	step := func(key, elem Value) bool {
		m.frame.slots[n.Int] = m.alloc(&Tuple{[]Value{key, elem}})
		return m.region(opContinue, n.Text, func() bool { return m.exec(n.Args[1]) })
	}
	over := m.content(m.eval(n.Args[0]), KindList)
	if c, ok := over.(*Compound); ok && !m.spent() {
		if shuffles := c.Kind == KindMap && len(c.Elems) > 1 || c.Shuffled; shuffles {
			m.shuffles++
			defer func() { m.shuffles-- }()
		}
		for i, elem := range c.Elems {
			var key Value = integer(i)
			if c.Kind == KindMap {
				key = &Const{Kind: KindString, Text: c.Keys[i], Site: Site{m.frame.fn, n, m.frame.depth}}
			} else if c.Shuffled {
				key = m.unknown()
			}
			if !step(key, elem) {
				return false
			}
		}
		return true
	}
	if u, ok := over.(*Unknown); ok && u.elems != nil && !m.spent() {
		for _, elem := range u.elems {
			m.repeat(u, func() bool { return step(m.unknown(), elem) })
		}
		return true
	}
	m.repeat(over, func() bool { return step(m.unknown(over), m.unknown(over)) })
	return true
}

// count returns the list that "range n" goes over, or v itself if n is not known or too large.
func (m *machine) count(v Value) Value {
	c, ok := v.(*Const)
	if !ok {
		return v
	}
	n, err := strconv.Atoi(c.Text)
	if err != nil || n > maxIterations {
		return m.unknown()
	}
	return m.alloc(List(slices.Repeat([]Value{Nil{}}, max(n, 0))...))
}

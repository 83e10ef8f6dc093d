package eval

import (
	"slices"
	"strconv"
)

// A path is the state at the end of one way through the code, as the cells that it changed.
type path map[*cell]Value

// A target is where a return, break or continue goes. It gathers the paths that get there.
type target struct {
	op    op
	label string
	mark  int // the length of the journal at its start
	paths []path
}

func (m *machine) changesSince(mark int) path {
	changes := make(path, len(m.journal)-mark)
	for _, w := range m.journal[mark:] {
		changes[w.cell] = w.cell.value
	}
	m.steps += len(changes) / 4
	return changes
}

func (m *machine) undoTo(mark int) {
	for _, w := range slices.Backward(m.journal[mark:]) {
		w.cell.value = w.old
	}
	m.journal = m.journal[:mark]
}

// merge sets each cell to what all the paths agree on. It reports whether a cell that was known is now less so.
func (m *machine) merge(paths []path) (lost bool) {
	merged := make(path)
	for _, p := range paths {
		for c := range p {
			if _, done := merged[c]; done {
				continue
			}
			var joined Value
			for _, q := range paths {
				v, changed := q[c]
				if !changed {
					v = c.value
				}
				joined = m.join(joined, v, paths)
			}
			merged[c] = joined
		}
	}
	for c, v := range merged {
		lost = lost || c.value != nil && !sameKnowledge(c.value, v)
		m.set(c, v)
	}
	return lost
}

// join returns what is known of a value that is either a or b.
func (m *machine) join(a, b Value, paths []path) Value {
	switch {
	case a == nil || a == b:
		return b
	case b == nil:
		return a
	}
	switch a := a.(type) {
	case *Const:
		if b, ok := b.(*Const); ok && a.Text == b.Text && a.Kind == b.Kind && a.Form == b.Form {
			return a
		}
	case *pointer:
		if b, ok := b.(*pointer); ok && a.cell == b.cell && slices.Equal(a.path, b.path) {
			return a
		}
	case *Compound:
		if b, ok := b.(*Compound); ok && a.Kind == KindStruct && b.Kind == KindStruct && a.birth == b.birth {
			return m.joinStructs(a, b, paths)
		}
	}
	u := m.unknown(a, b)
	u.Param = u.Param || m.paramForks > 0
	if either := slices.Concat(alternatives(a), alternatives(b)); len(either) <= maxTable && !slices.ContainsFunc(either, isUnknown) {
		u.either = either
	}
	if x, y := candidates(a, paths), candidates(b, paths); x != nil && y != nil {
		inB := certainties(b, y)
		u.elems, u.sure = slices.Clip(x), slices.DeleteFunc(slices.Clone(certainties(a, x)), func(v Value) bool { return !slices.Contains(inB, v) })
		for _, elem := range y {
			if !slices.Contains(x, elem) {
				u.elems = append(u.elems, elem)
			}
		}
	}
	return u
}

func (m *machine) joinStructs(a, b *Compound, paths []path) Value {
	joined := a
	for _, key := range slices.Concat(a.Keys, b.Keys) {
		x, y := a.Get(key), b.Get(key)
		if x == nil || y == nil { // zero on one side
			joined = joined.With(key, m.join(m.unknown(), m.join(x, y, paths), paths))
		} else if x != y {
			joined = joined.With(key, m.join(x, y, paths))
		}
	}
	return joined
}

// alternatives returns all that a tool, or a pointer to one, may be.
func alternatives(v Value) []Value {
	if u, ok := v.(*Unknown); ok && u.either != nil {
		return u.either
	}
	if v == (Nil{}) {
		return nil
	}
	return []Value{v}
}

// candidates returns all that a slice may hold, or nil if v is no slice or that is not known.
func candidates(v Value, paths []path) []Value {
	switch v := v.(type) {
	case Nil:
		return []Value{}
	case *Unknown:
		return v.elems
	case *pointer:
		content := v.cell.value
		for _, p := range paths {
			if changed, ok := p[v.cell]; ok {
				if content != nil {
					return nil
				}
				content = changed
			}
		}
		if list, ok := content.(*Compound); ok && list.Kind == KindList && len(v.path) == 0 {
			return append([]Value{}, list.Elems...)
		}
	}
	return nil
}

// certainties returns those of a slice's candidates that it certainly holds.
func certainties(v Value, candidates []Value) []Value {
	if u, ok := v.(*Unknown); ok {
		return u.sure
	}
	return candidates
}

func sameKnowledge(a, b Value) bool {
	x, ok := a.(*Compound)
	y, ok2 := b.(*Compound)
	if ok && ok2 && x != y {
		return slices.EqualFunc(x.Elems, y.Elems, sameKnowledge)
	}
	return a == b || isUnknown(a) && isUnknown(b)
}

// fork takes each of the ways, one of which the program will take. A way
// reports whether it gets to its end, and fork whether any does.
func (m *machine) fork(cond Value, ways ...func() bool) (alive, lost bool) {
	m.forks++
	defer func() { m.forks-- }()
	if dependsOnParam(cond) {
		m.paramForks++ // for good: a way may end far from here
	}
	mark, edits := len(m.journal), len(m.edits)
	var paths []path
	for _, way := range ways {
		if way() {
			paths = append(paths, m.changesSince(mark))
		}
		m.undoTo(mark)
		m.edits = m.edits[:edits]
	}
	return len(paths) > 0, m.merge(paths)
}

// maybe runs code that the program may skip.
func (m *machine) maybe(cond Value, way func() bool) (lost bool) {
	_, lost = m.fork(cond, way, func() bool { return true })
	return lost
}

// region runs code that may jump to its own end.
func (m *machine) region(o op, label string, body func() bool) bool {
	t := &target{op: o, label: label, mark: len(m.journal)}
	f, edits := m.frame, len(m.edits)
	f.targets = append(f.targets, t)
	alive := body()
	f.targets = f.targets[:len(f.targets)-1]
	if len(t.paths) == 0 {
		return alive
	}
	if m.jumps -= len(t.paths); alive || len(t.paths) > 1 {
		m.edits = m.edits[:edits]
	}
	if alive {
		t.paths = append(t.paths, m.changesSince(t.mark))
	}
	m.undoTo(t.mark)
	m.merge(t.paths)
	return true
}

func (m *machine) jump(o op, label string) {
	for _, t := range slices.Backward(m.frame.targets) {
		if t.op == o && (label == "" || label == t.label) {
			t.paths = append(t.paths, m.changesSince(t.mark))
			m.jumps++
			return
		}
	}
}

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

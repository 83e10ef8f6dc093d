package eval

import (
	"slices"

	"github.com/toolvet/toolvet/internal/eval/ir"
)

// This file takes paths apart and brings them together again.

// A path is the state at the end of one way through the code, as the cells that it changed.
type path []write

// A target is where a return, break or continue goes. It gathers the paths that get there.
type target struct {
	op        ir.Op
	label     string
	onlyLabel bool
	mark      int // the length of the journal at its start
	open      int
	paths     []path
	// direct says that the only path has jumped here, so that its state is still the machine's.
	direct bool
	// intercept, if not nil, takes every jump that gets this far.
	intercept func(op ir.Op, label string)
}

// changesSince returns the current path, from a length of the journal on. Give it to [Machine.recycle] after its last use.
func (m *Machine) changesSince(mark int) path {
	m.stamp++
	changes := m.emptyPath()
	for _, w := range m.journal[mark:] {
		if w.cell.stamp != m.stamp {
			w.cell.stamp = m.stamp
			changes = append(changes, write{w.cell, w.cell.value})
		}
	}
	m.steps += (len(m.journal) - mark) / 16
	return changes
}

// emptyPath returns a path with no writes. Paths would otherwise be most of what the machine allocates, so their memory is used again.
func (m *Machine) emptyPath() path {
	last := len(m.sparePaths) - 1
	if last < 0 {
		return make(path, 0, 16)
	}
	p := m.sparePaths[last]
	m.sparePaths = m.sparePaths[:last]
	return p[:0]
}

func (m *Machine) recycle(p path) {
	if cap(p) > 0 {
		m.sparePaths = append(m.sparePaths, p)
	}
}

// apply makes the writes of a path, which must not be used again.
func (m *Machine) apply(p path) {
	for _, w := range p {
		m.set(w.cell, w.value)
	}
	m.recycle(p)
}

// A pair is what a cell holds on each of two paths.
type pair struct {
	cell *cell
	a, b Value
}

// combine returns the path that is a if the condition holds, and b if not. Both start from the current state,
// and must not be used again.
func (m *Machine) combine(cond *cell, a, b path) path {
	m.steps += (len(a) + len(b)) / 16
	m.stamp++
	stamp := m.stamp
	for i, w := range b {
		w.cell.stamp, w.cell.slot = stamp, int32(i)
	}
	// A join may combine in turn, so the scratch space is taken from the machine meanwhile.
	pairs := m.pairs[:0]
	m.pairs = nil
	for _, w := range a {
		if w.cell.stamp == stamp {
			pairs = append(pairs, pair{w.cell, w.value, b[w.cell.slot].value})
			b[w.cell.slot].cell = nil // it has its pair
		} else {
			pairs = append(pairs, pair{w.cell, w.value, w.cell.value})
		}
	}
	for _, w := range b {
		if w.cell != nil {
			pairs = append(pairs, pair{w.cell, w.cell.value, w.value})
		}
	}
	// An element or an entry exists only where its container does, which the stamps now tell.
	onlyA, onlyB := m.stamp+1, m.stamp+2
	m.stamp += 2
	for _, p := range pairs {
		if p.a == nil {
			p.cell.stamp = onlyB
		} else if p.b == nil {
			p.cell.stamp = onlyA
		}
	}
	for i, p := range pairs {
		if container := p.cell.container; container != nil && container.stamp == onlyA {
			pairs[i].b = nil
		} else if container != nil && container.stamp == onlyB {
			pairs[i].a = nil
		}
	}
	m.recycle(b)
	combined := a[:0]
	for _, p := range pairs {
		switch {
		case p.cell == cond:
		case p.cell.kind == factCell:
			if fact := joinFacts(cond, p.a, p.b); fact != p.cell.value {
				combined = append(combined, write{p.cell, fact})
			}
		default:
			combined = append(combined, write{p.cell, m.join(cond, p.a, p.b)})
		}
	}
	m.pairs = pairs
	return combined
}

// joinFacts keeps what each of two paths knew of a condition, for when it is known which was taken.
func joinFacts(cond *cell, a, b Value) Value {
	count := leafCount(a) + leafCount(b)
	switch {
	case a == b:
		return a
	case count > 4 || AsConst(a) == nil && AsConst(b) == nil:
		return undecided
	}
	return newChoice(cond, a, b, count)
}

// fork takes both ways of a condition that is not known, and joins their results.
func (m *Machine) fork(cond *cell, yes, no func() Value) Value {
	return m.forkInOrder(cond, true, yes, no)
}

// forkInOrder is like fork. The first way is the one on which the condition has the given truth.
func (m *Machine) forkInOrder(cond *cell, firstTruth bool, first, second func() Value) Value {
	if m.dead {
		return Zero{}
	}
	if m.isMany(cond.serial) {
		cond = m.anotherLike(cond)
	}
	mark, site := len(m.journal), m.site
	m.open++
	m.set(cond, Bool(firstTruth))
	a := first()
	var firstPath path
	firstDead := m.dead
	if !firstDead {
		firstPath = m.changesSince(mark)
	}
	m.undoTo(mark)
	if m.exceeded != nil {
		m.open--
		return Zero{}
	}
	m.dead, m.site = false, site
	m.set(cond, Bool(!firstTruth))
	b := second()
	m.open--
	if firstDead || m.exceeded != nil {
		return b
	}
	if m.dead {
		m.undoTo(mark)
		m.dead = false
		m.apply(firstPath)
		return a
	}
	secondPath := m.changesSince(mark)
	m.undoTo(mark)
	if !firstTruth {
		a, b, firstPath, secondPath = b, a, secondPath, firstPath
	}
	m.apply(m.combine(cond, firstPath, secondPath))
	return m.join(cond, a, b)
}

// region runs code that may jump to its own end.
func (m *Machine) region(t *target, body func()) {
	f := m.frame
	t.mark, t.open = len(m.journal), m.open
	f.targets = append(f.targets, t)
	body()
	f.targets = f.targets[:len(f.targets)-1]
	m.open -= len(t.paths)
	switch {
	case m.exceeded != nil:
		return
	case t.direct:
		m.dead = false
		return
	case len(t.paths) == 0:
		return
	case !m.dead:
		t.paths = append(t.paths, m.pathTo(t))
	}
	m.dead = false
	m.undoTo(t.mark)
	if t.op == ir.OpReturn {
		m.apply(m.combineReturns(t.paths))
	} else {
		m.apply(m.combineAll(t.paths))
	}
}

func (m *Machine) combineAll(paths []path) path {
	if len(paths) == 1 {
		return paths[0]
	}
	return m.combineUnrelated(m.combineAll(paths[:len(paths)/2]), m.combineAll(paths[len(paths)/2:]))
}

// The kinds of return that [Machine.combineReturns] keeps apart. A frame's verdict holds one of them, or nil for the others.
var (
	withLastResult = True            // the last result is set; as a rule that is an error or a flag
	withFailure    = &Const{Int: -1} // an observer has said that the results are a failure
)

// combineReturns joins the paths on which a function returns. It keeps each kind of return apart
// from the others, so that the caller's test of an error tells which paths were taken.
func (m *Machine) combineReturns(paths []path) (combined path) {
	f := m.frame
	if f.code.Results == 0 || len(paths) == 1 {
		return m.combineAll(paths)
	}
	verdicts := [...]Value{nil, withFailure, withLastResult}
	var groups [len(verdicts)][]path
	for _, p := range paths {
		var verdict Value
		if i := slices.IndexFunc(p, func(w write) bool { return w.cell == &f.verdict }); i >= 0 {
			verdict = p[i].value
		}
		i := slices.Index(verdicts[:], verdict)
		groups[i] = append(groups[i], p)
	}
	isFirst := true
	for _, group := range groups {
		switch {
		case group == nil:
		case isFirst:
			combined, isFirst = m.combineAll(group), false
		default:
			combined = m.combineUnrelated(m.combineAll(group), combined)
		}
	}
	return combined
}

// combineUnrelated joins two paths that no one condition tells apart. The new one depends on those that they have taken in different ways.
func (m *Machine) combineUnrelated(a, b path) path {
	cond := m.newCondition()
	if m.observer == nil {
		return m.combine(cond, a, b)
	}
	m.stamp++
	for i, y := range b {
		y.cell.stamp, y.cell.slot = m.stamp, int32(i)
	}
	for _, x := range a {
		if x.cell.kind != factCell || x.value == undecided || x.cell.stamp != m.stamp {
			continue
		}
		if other := b[x.cell.slot].value; other != x.value && other != undecided {
			cond.mark(x.cell.allMarks())
		}
	}
	if cond.marks != nil {
		m.conditions = append(m.conditions, cond)
	}
	return m.combine(cond, a, b)
}

// returnObserved returns from a function of an observed call. A statement that may or may not return an error, as
// "return load(name)" does, takes a path for each case. The other results then stay tied to the error.
func (m *Machine) returnObserved() {
	leave := func() Value {
		if m.observer.Returning(resultsOf(m.results())) {
			m.frame.journaled = true
			m.set(&m.frame.verdict, withFailure)
		}
		if !m.dead {
			m.jump(ir.OpReturn, "")
		}
		return nil
	}
	results := m.frame.code.Signature.Detail().Results
	if last := len(results) - 1; last > 0 && results[last].Name == "error" {
		if err, mayBeEither := m.result(last).(*Choice); mayBeEither {
			m.If(m.IsZeroValue(err), leave, leave)
			return
		}
	}
	leave()
}

// pathTo returns the current path, as a target keeps it.
func (m *Machine) pathTo(t *target) path {
	p := m.changesSince(t.mark)
	f := m.frame
	if t.op != ir.OpReturn || f.code.Results == 0 && !f.journaled {
		return p
	}
	// Of the frame's slots, only the results outlive a return.
	first := f.code.Captures + f.code.Params
	p = slices.DeleteFunc(p, func(w write) bool {
		slot := w.cell.serial - f.serial
		return w.cell.kind == localCell && slot >= 0 && (slot < first || slot >= first+f.code.Results)
	})
	if f.code.Results > 0 {
		last := f.code.Results - 1
		if result := m.result(last); !m.May(m.IsZeroValue(result), true) {
			p = append(slices.DeleteFunc(p, func(w write) bool { return w.cell == &f.verdict }), write{&f.verdict, withLastResult})
			// The path knows that it is set, and the merged paths will not.
			if u, ok := result.(*Unknown); ok && !u.NonZero && !f.code.Boxed[last] {
				known := m.CopyOf(m.Derived(u), u)
				known.NonZero = true
				p = append(slices.DeleteFunc(p, func(w write) bool { return w.cell == &f.slots[first+last] }), write{&f.slots[first+last], known})
			}
		}
	}
	return p
}

func (m *Machine) jump(op ir.Op, label string) {
	for _, t := range slices.Backward(m.frame.targets) {
		switch {
		case t.intercept != nil:
			t.intercept(op, label)
		case t.op != op || label != t.label && (label != "" || t.onlyLabel):
			continue
		}
		if m.open == t.open {
			t.direct = true
		} else {
			t.paths = append(t.paths, m.pathTo(t))
			m.open++
		}
		break
	}
	m.dead = true
}

// panicked ends the current path, as a panic does.
func (m *Machine) panicked() { m.end(true) }

// Exit ends the current path, as os.Exit does.
func (m *Machine) Exit() { m.end(false) }

// Panic ends the current path, as a panic does.
func (m *Machine) Panic() { m.end(true) }

func (m *Machine) end(panicked bool) {
	if panicked && m.recovery != nil && !m.dead {
		m.recovered++
	}
	panicked = panicked && m.recovery == nil
	switch {
	case m.dead, m.isStopped:
	case m.observer != nil:
		if panicked {
			m.observer.Panicking()
		}
	case m.model.Ending != nil:
		m.model.Ending(m, panicked)
	}
	m.dead = true
}

// AtMostOne runs any one of some pieces of code, or none.
func (m *Machine) AtMostOne(alternatives ...func()) {
	if len(alternatives) > 0 {
		m.fork(m.newCondition(), func() Value { alternatives[0](); return nil }, func() Value { m.AtMostOne(alternatives[1:]...); return nil })
	}
}

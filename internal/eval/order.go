package eval

import (
	"slices"

	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/support/bounds"
)

// This file runs rounds whose order the program leaves to chance.

// inAnyOrder runs rounds whose order the program leaves to chance, as that of a map's entries.
//
// It runs them one after another, and looks at what each touched. If none depends
// on another, any order gives the same result, except in the slices that several append to.
// Otherwise it tries every order, or if there are too many starts again, with a loop in which each round is any one of them.
func (m *Machine) inAnyOrder(n *ir.Node, visits []visit, over *Map, round func(key, v Value)) {
	if len(visits) == 0 {
		return
	}
	before, entries := m.checkpoint(), 0
	if over != nil {
		entries = len(over.order)
	}
	m.open++
	order := newOrderCheck(m.next())
	for _, v := range visits {
		order.add(m.watch(func() { m.visit(v, round) }))
		if m.exceeded != nil {
			return
		}
		if jumped := m.open > before.open+1 || m.dead; jumped && len(visits) > 1 {
			// Which round leaves first is chance. That is harmless only while none has changed anything.
			order.leaves = true
			order.conflict = order.conflict || m.dead
		}
		if order.conflict || order.leaves && order.wrote {
			break
		}
	}
	// An entry that is added on the way may be visited too.
	grew := over != nil && len(over.order) > entries
	if orderMatters := order.conflict || order.leaves && order.wrote; !grew && (len(visits) == 1 || !orderMatters) {
		m.open--
		m.shuffleAppended(order, before.journal)
		return
	}
	m.undoTo(before.journal)
	m.forgetSince(before)
	m.dead = false
	if !grew && !order.leaves && m.inEveryOrder(visits, round) {
		grew = over != nil && len(over.order) > entries
		if !grew || m.dead {
			return
		}
		m.undoTo(before.journal)
		m.forgetSince(before)
	}
	// To tell so many entries apart costs their square, and text that is made from them would not be known anyway.
	isTooVaried := len(visits) > bounds.Leaves.Limit && m.onlyReports(n.Args[1])
	m.Repeat(func() {
		switch {
		case grew:
			round(m.Derived(over), m.Derived(over))
		case isTooVaried:
			round(m.anyEntry(visits))
		default:
			m.anyVisit(visits, round)
		}
	})
}

// anyEntry returns an unknown key and value that stand for those of all the visits.
func (m *Machine) anyEntry(visits []visit) (key, v Value) {
	keys, values := make([]Value, len(visits)), make([]Value, len(visits))
	for i, visit := range visits {
		keys[i], values[i], _ = visit.give()
	}
	return m.PastBound(bounds.Leaves, keys...), m.PastBound(bounds.Leaves, values...)
}

func (m *Machine) anyVisit(visits []visit, round func(key, v Value)) {
	if len(visits) == 1 {
		m.visit(visit{give: visits[0].give}, round)
		return
	}
	half := len(visits) / 2
	m.fork(m.newCondition(), func() Value { m.anyVisit(visits[:half], round); return nil }, func() Value { m.anyVisit(visits[half:], round); return nil })
}

// An orderCheck finds out whether the order of some rounds matters.
type orderCheck struct {
	start, rounds int
	uses          map[*cell][]orderedAccess
	conflict      bool // one round reads or writes what another writes
	wrote, leaves bool
	shared        []*cell // those that hold a slice that several rounds append to
}

const severalRounds = -1

type orderedAccess struct {
	access
	round int
}

func newOrderCheck(start int) *orderCheck {
	return &orderCheck{start: start, uses: make(map[*cell][]orderedAccess)}
}

func (o *orderCheck) add(accesses []access) {
	o.rounds++
	for _, a := range accesses {
		// What the rounds make is their own, and so are the variables that each declares anew.
		if a.cell.serial > o.start || a.cell.kind == localCell && a.cell.value == nil {
			continue
		}
		o.wrote = o.wrote || a.kind != reading
		known := false
		for i, b := range o.uses[a.cell] {
			switch overlaps := a.field == b.field || a.field == "" || b.field == ""; {
			case !overlaps:
			case a.kind == rewriting && !b.kind.reads(): // either order leaves the same value
			case a.kind == b.kind && (a.kind == reading || b.round == o.rounds):
				known = known || a.field == b.field
				if b.round != o.rounds && a.field == b.field {
					o.uses[a.cell][i].round = severalRounds
				}
			case a.kind == appending && b.kind == appending:
				known, o.uses[a.cell][i].round = true, severalRounds
				if !slices.Contains(o.shared, a.cell) {
					o.shared = append(o.shared, a.cell)
				}
			case b.round != o.rounds:
				o.conflict = true
			}
		}
		if !known {
			o.uses[a.cell] = append(o.uses[a.cell], orderedAccess{a, o.rounds})
		}
	}
}

// shuffleAppended says of each slice that several rounds appended to that its order is not known.
func (m *Machine) shuffleAppended(order *orderCheck, mark int) {
	seen := make(map[*cell]bool)
	for _, w := range slices.Clone(m.journal[mark:]) {
		c := w.cell
		if _, home := fieldOf(c, nil); seen[c] || !slices.Contains(order.shared, home) || m.dead {
			continue
		}
		seen[c] = true
		differences(w.value, c.value, nil, func(at []step, _, now Value) {
			if m.isSlice(now) {
				shuffled := m.withItems(now, m.Items(now).List, true)
				shuffled.array.from = now
				m.set(c, m.replace(c.value, at, shuffled, false, new([]Value)))
			}
		})
	}
}

// inEveryOrder runs some rounds in each order that can matter, if only a few of them change anything. If not, it does nothing and reports false.
func (m *Machine) inEveryOrder(visits []visit, round func(key, v Value)) bool {
	const maxVisits, maxWriting = 16, 3
	if len(visits) > maxVisits || slices.ContainsFunc(visits, func(v visit) bool { return v.many }) {
		return false
	}
	before, all := m.checkpoint(), newOrderCheck(m.next())
	undo := func() {
		m.undoTo(before.journal)
		m.forgetSince(before)
		m.dead = m.exceeded != nil
	}
	var idle, writing []visit
	for _, v := range visits {
		m.open++
		alone := newOrderCheck(m.next())
		alone.add(m.watch(func() { m.visit(v, round) }))
		if alone.wrote || m.dead || m.open > before.open+1 {
			writing = append(writing, v)
		} else {
			idle = append(idle, v)
		}
		undo()
	}
	if len(writing) > maxWriting || m.dead {
		return m.dead
	}
	m.open++
	for _, v := range idle {
		all.add(m.watch(func() { m.visit(v, round) }))
	}
	all.add(m.watch(func() { m.permute(writing, round) }))
	// An idle round that reads what the others write might not be idle after them.
	if all.conflict || m.dead || m.open > before.open+1 {
		undo()
		return m.dead
	}
	m.open--
	return true
}

func (m *Machine) permute(visits []visit, round func(key, v Value)) {
	var startingFrom func(i int)
	startingFrom = func(i int) {
		startHere := func() Value {
			m.visit(visits[i], round)
			m.permute(slices.Delete(slices.Clone(visits), i, i+1), round)
			return nil
		}
		if i == len(visits)-1 {
			startHere()
		} else {
			m.fork(m.newCondition(), startHere, func() Value { startingFrom(i + 1); return nil })
		}
	}
	if len(visits) > 0 {
		startingFrom(0)
	}
}

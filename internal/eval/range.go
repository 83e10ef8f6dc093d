package eval

import (
	"slices"

	"github.com/toolvet/toolvet/internal/bounds"
	"github.com/toolvet/toolvet/internal/eval/ir"
)

// A visit is one round of a range statement. It gives the key and the value when the round's time has come.
type visit struct {
	give        func() (key, v Value, present Value)
	maybe, many bool
}

func (m *Machine) execRange(n *ir.Node) {
	over, t := m.eval(n.Args[0]), m.typeOf(n.Type)
	if m.dead {
		return
	}
	m.at(n)
	round := func(key, v Value) {
		m.setLocal(int(n.Int), key)
		m.setLocal(int(n.Int)+1, v)
		m.runRound(n, n.Args[1])
	}
	if t.Kind == ir.Slice {
		over = m.Single(over)
	}
	m.each(over, func(over Value) Value {
		if _, unknown := over.(*Unknown); t.Kind == ir.Signature && !unknown {
			m.rangeFunc(n, over, round)
			return nil
		}
		visits, shuffled, known := m.visits(t, over)
		switch mp, _ := over.(*Map); {
		case !known:
			if t.Kind == ir.Signature {
				m.Escape(over)
			}
			m.Repeat(func() { round(m.Derived(over), m.Derived(over)) })
		case shuffled:
			m.inAnyOrder(n, visits, mp, round)
		default:
			for _, v := range visits {
				m.visit(v, round)
			}
		}
		return nil
	})
}

func (m *Machine) visit(v visit, round func(key, v Value)) {
	once := func() {
		key, value, present := v.give()
		m.If(present, func() Value { round(key, m.resolve(value)); return nil }, nothing)
	}
	switch {
	case m.dead:
	case v.many:
		m.Repeat(once)
	case v.maybe:
		m.Maybe(once)
	default:
		once()
	}
}

// visits returns the rounds of ranging over a value, whether their order is unknown, and whether they are known at all.
func (m *Machine) visits(t *ir.Type, over Value) (visits []visit, shuffled, known bool) {
	add := func(key, v Value) {
		visits = append(visits, visit{give: func() (Value, Value, Value) { return key, v, True }})
	}
	switch over := over.(type) {
	case *Slice:
		form := m.shapeOf(over)
		for i := range over.len() {
			v := visit{give: func() (Value, Value, Value) { return Int(i), m.element(over.array, over.low+i), True }}
			if form != nil && form != lostShape {
				present := form.when[i]
				if v.maybe, v.many = form.maybe[i] && present == nil, form.many[i]; present == nil {
					present = True
				}
				v.give = func() (Value, Value, Value) {
					index, value := m.Unknown("a condition that is decided at run time"), m.element(over.array, over.low+i)
					if index.position = (&position{form, i}); form.many[i] {
						index.position, value = nil, m.fresh(value)
					}
					return index, value, present
				}
			}
			visits = append(visits, v)
		}
		return visits, form != nil && form.shuffled, form != lostShape
	case *Map:
		for _, pair := range m.Pairs(over) {
			v := visit{give: func() (Value, Value, Value) {
				value, present := m.Lookup(over, pair.Key)
				return pair.Key, value, present
			}}
			if _, unknownKey := pair.Key.(*Unknown); unknownKey {
				v = visit{many: true, give: func() (Value, Value, Value) { return m.fresh(pair.Key), m.fresh(pair.Value), True }}
			}
			visits = append(visits, v)
		}
		return visits, true, true
	case *Unknown:
		return nil, false, false
	}
	switch c := AsConst(over); {
	case t.Kind == ir.Array && t.Detail().Len <= int64(bounds.Rounds.Limit):
		for i := range int(t.Detail().Len) {
			add(Int(i), m.part(over, step{index: i}))
		}
	case c == nil || c.Soft() || t.Kind == ir.Array || c.Int > int64(bounds.Rounds.Limit) || t.Kind == ir.Chan:
		return nil, false, false
	case t.Kind == ir.Int:
		for i := range int(c.Int) {
			add(Int(i), Zero{})
		}
	default:
		for i, r := range c.Text {
			add(Int(i), Int(int(r)))
		}
	}
	return visits, false, true
}

// inAnyOrder runs rounds whose order the program leaves to chance, as that of a map's entries.
//
// It runs them one after another, and looks at what each touched. If none depends
// on another, any order gives the same result, except in the slices that several append to.
// Otherwise it starts again, with a loop in which each round is any one of them.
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
			case a.kind == b.kind && (a.kind == reading || b.round == o.rounds):
				if known = known || a.field == b.field; b.round != o.rounds && a.field == b.field {
					o.uses[a.cell][i].round = severalRounds
				}
			case a.kind == appending && b.kind == appending:
				if known, o.uses[a.cell][i].round = true, severalRounds; !slices.Contains(o.shared, a.cell) {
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
				m.set(c, m.replace(c.value, at, m.withItems(now, m.Items(now).List, true), false, new([]Value)))
			}
		})
	}
}

// rangeFunc ranges over an iterator. The body runs inside the iterator's call of yield, in the frame of the loop.
func (m *Machine) rangeFunc(n *ir.Node, iterator Value, round func(key, v Value)) {
	type jump struct {
		op    ir.Op
		label string
	}
	f, over := m.frame, false
	// A jump out of the body waits here until the iterator has returned.
	pending := m.New(Zero{})
	yield := func(c *Call) Value {
		if over {
			return Zero{}
		}
		inner, targets, site := m.frame, f.targets, m.site
		m.frame, f.targets = f, nil
		catch := &target{intercept: func(op ir.Op, label string) { m.Store(pending, &Native{jump{op, label}}) }}
		m.region(catch, func() {
			key, v := c.Arg(0), c.Arg(1)
			round(key, v)
		})
		m.frame, f.targets, m.site = inner, targets, site
		return m.isZero(m.Load(pending))
	}
	// The frame's slots now change under the iterator's forks, so every write to them must be journaled.
	m.open++
	m.Call(iterator, &Native{Builtin(yield)})
	m.open--
	over = true
	m.each(m.Load(pending), func(v Value) Value {
		switch v := v.(type) {
		case *Native:
			m.jump(v.Data.(jump).op, v.Data.(jump).label)
		case *Unknown: // code that is not followed has called yield, and any of the body's jumps may have been made
			for _, t := range slices.Clone(f.targets) {
				m.Maybe(func() { m.jump(t.op, t.label) })
			}
		}
		return nil
	})
	m.at(n)
}

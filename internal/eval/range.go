package eval

import (
	"slices"

	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/support/bounds"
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
	if replaced := m.tell(n, over); replaced != nil {
		over = replaced
	}
	round := func(key, v Value) {
		m.setLocal(int(n.Int), key)
		m.setLocal(int(n.Int)+1, v)
		m.runRound(n, n.Args[1])
	}
	if t.Kind == ir.Slice {
		over = m.Single(over)
	}
	m.Each(over, func(over Value) Value {
		if _, unknown := over.(*Unknown); t.Kind == ir.Signature && !unknown {
			m.rangeFunc(n, over, round)
			return nil
		}
		visits, shuffled, known := m.visits(t, over)
		switch mp, _ := over.(*Map); {
		case !known && m.standsForSupposed(over):
			m.Maybe(func() { round(m.Derived(over), m.Derived(over)) })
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
		m.If(present, func() Value { round(key, m.Resolve(value)); return nil }, nothing)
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
				v.maybe, v.many = form.maybe[i] && present == nil, form.many[i]
				if present == nil {
					present = True
				}
				v.give = func() (Value, Value, Value) {
					index, value := m.Unknown("a condition that is decided at run time"), m.element(over.array, over.low+i)
					index.position = (&position{form, i})
					if form.many[i] {
						index.position, value = nil, m.fresh(value)
					}
					return index, value, present
				}
			}
			visits = append(visits, v)
		}
		return visits, form != nil && form.shuffled, form != lostShape
	case *Map:
		pairs, lookUp := m.Pairs(over), m.rangeLookup(over)
		for _, pair := range pairs {
			v := visit{give: func() (Value, Value, Value) {
				value, present := lookUp(pair.Key)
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
		return m.IsZeroValue(m.Load(pending))
	}
	// The frame's slots now change under the iterator's forks, so every write to them must be journaled.
	m.open++
	m.Call(iterator, &Native{Builtin(yield)})
	m.open--
	over = true
	m.Each(m.Load(pending), func(v Value) Value {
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

// standsForSupposed reports whether a value is a list of what [Machine.Suppose] stands in for. Each of
// its elements is another value, so a second round would wrongly see what the first has done to that one.
func (m *Machine) standsForSupposed(list Value) bool {
	u, ok := list.(*Unknown)
	return ok && len(m.supposed) > 0 && u.Why.Parameter && m.frame.caller == nil
}

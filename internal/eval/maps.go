package eval

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// A Map is a map that is not nil.
type Map struct {
	// Watcher, if not nil, is told of each key that code looks up.
	Watcher MapWatcher
	// Note is what a library knows of where the map came from.
	Note any
	// Marks has those of all the entries that its watcher can supply.
	Marks Marks

	state   *cell // Zero or *escaped
	entries map[string]*entry
	order   []*entry // as first inserted
	others  *entry   // what has been stored under keys that are not known
}

// A MapWatcher supplies the entries of a map as code asks for them.
type MapWatcher interface {
	// LookedUp is told of a key, which may be unknown. For one that is known, it gives what the map held at first, with [Absent] for none.
	LookedUp(m *Machine, key Value) Value
	// Ranged is told that code goes through the map. It gives the keys that may be there, and a pair that stands for any others.
	Ranged(m *Machine) (keys []Value, others []Pair)
}

// unknownKey stands, in the log of accesses, for the entries whose keys are not known.
const unknownKey = "?"

// Absent returns the result of a look-up that finds nothing.
func Absent() Value { return absent{} }

type entry struct {
	key  Value
	cell *cell // holds absent, or a choice with that, where there may be none
	// supplied says that it came from the map's watcher.
	supplied bool
}

// A Pair is an entry of a map. One whose key is unknown stands for any number.
type Pair struct {
	Key, Value Value
	Maybe      bool
}

// NewMap returns an empty map.
func (m *Machine) NewMap() *Map {
	return &Map{state: m.newCell(stateCell, Zero{}), entries: make(map[string]*entry)}
}

// Put adds an entry to a map that has only just been made.
func (m *Machine) Put(to *Map, key, v Value) {
	hash, known := m.hash(key)
	if !known || to.entries[hash] != nil {
		m.SetKey(to, key, v)
		return
	}
	to.entry(hash, key).cell.value = v
}

func (mp *Map) entry(hash string, key Value) *entry {
	e := mp.entries[hash]
	if e == nil {
		e = &entry{key: key, cell: mp.newCell("=" + hash)}
		mp.entries[hash], mp.order = e, append(mp.order, e)
	}
	return e
}

// allEntries yields the entries on any path, and last the one for the keys that are not known.
func (mp *Map) allEntries(yield func(*entry) bool) {
	for _, e := range mp.order {
		if !yield(e) {
			return
		}
	}
	if mp.others != nil {
		yield(mp.others)
	}
}

func (mp *Map) newCell(key string) *cell {
	return makePart(mp.state, key, absent{})
}

// hash returns a text that only equal keys share, and whether the key is known.
func (m *Machine) hash(key Value) (string, bool) {
	switch key := m.Resolve(key).(type) {
	case Zero:
		return "", true
	case *Const:
		switch {
		case key.Float != 0:
			return strconv.FormatFloat(key.Float, 'g', -1, 64), !math.IsNaN(key.Float)
		case key.Int != 0:
			return strconv.FormatInt(key.Int, 10), true
		}
		return key.Text, true
	case *Interface:
		hash, known := m.hash(key.Value)
		return key.Type.ID() + ":" + hash, known
	case *Native:
		if named, ok := key.Data.(interface{ ID() string }); ok {
			return named.ID(), true
		}
	case *Struct:
		var parts []string
		for i, name := range key.Names {
			hash, known := m.hash(key.Fields[i])
			if !known {
				return "", false
			}
			if hash != "" {
				parts = append(parts, name+strconv.Quote(hash))
			}
		}
		slices.Sort(parts)
		return strings.Join(parts, ""), true
	}
	return "", false
}

// SetKey does mp[key] = v.
func (m *Machine) SetKey(mp, key, v Value) {
	m.Each(mp, func(mp Value) Value {
		switch mp := mp.(type) {
		case *Map:
			m.Each(key, func(key Value) Value { m.setEntry(mp, key, v); return nil })
		case Zero:
			m.panicked()
		default:
			m.storeOutOfSight(mp, key, v)
		}
		return nil
	})
}

// DeleteKey does delete(mp, key).
func (m *Machine) DeleteKey(mp, key Value) {
	m.Each(mp, func(mp Value) Value {
		if mp != (Zero{}) {
			m.SetKey(mp, key, absent{})
		}
		return nil
	})
}

func (m *Machine) setEntry(mp *Map, key, v Value) {
	if m.dead {
		return
	}
	if mp.state.value != (Zero{}) {
		m.Escape(key, v)
		return
	}
	hash, known := m.hash(key)
	switch {
	case known:
		m.write(mp.entry(hash, key).cell, nil, v, writing)
	case v == absent{}:
		for _, e := range mp.order {
			m.write(e.cell, nil, m.Join(m.peek(e.cell, nil), v), writing)
		}
	default:
		if mp.others == nil {
			mp.others = &entry{cell: mp.newCell(unknownKey)}
		}
		// A key may be an address, and ranging gives it back.
		mp.others.key = m.Derived(key, mp.others.key)
		m.write(mp.others.cell, nil, m.Join(m.peek(mp.others.cell, nil), v), appending)
	}
}

// Lookup returns mp[key], and whether it is there.
func (m *Machine) Lookup(mp, key Value) (v, present Value) {
	found := m.decidedBy(m.MarksOf(key).As(Control), func() Value {
		return m.Map(mp, func(mp Value) Value {
			return m.Map(key, func(key Value) Value { return m.find(mp, key) })
		})
	})
	present = m.Map(found, func(v Value) Value { return Bool(v != absent{}) })
	return m.Map(found, func(v Value) Value {
		if v == (absent{}) {
			return Zero{}
		}
		return v
	}), present
}

func (m *Machine) find(v, key Value) Value {
	mp, ok := v.(*Map)
	switch {
	case v == Zero{}:
		return absent{}
	case !ok:
		found := m.Derived(v)
		found.Marks = found.Marks.Union(m.conditionMarks)
		return m.Join(found, absent{})
	}
	if mp.Watcher != nil {
		m.askWatcher(mp, key)
	}
	if mp.state.value != (Zero{}) {
		return m.Join(m.lostEntry(mp), absent{})
	}
	hash, known := m.hash(key)
	// A string that may be replaced finds its own entry, but may find any other.
	if c, ok := key.(*Const); ok && c.Soft() && !m.inLibrary() {
		own := mp.entries[hash]
		known = own != nil && same(own.key, key)
	}
	var found Value = absent{}
	if known {
		if mp.state.serial <= m.watching {
			m.accesses = append(m.accesses, access{mp.state, "=" + hash, reading}, access{mp.state, unknownKey, reading})
		}
		if e := mp.entries[hash]; e != nil {
			found = m.peek(e.cell, nil)
		}
	} else {
		m.log(mp.state, nil, reading)
		values := []Value{absent{}}
		for _, e := range mp.order {
			values = append(values, m.peek(e.cell, nil))
		}
		m.steps += len(values)
		// The top condition says whether there is an entry, which is what the caller will test.
		if some := m.present(m.flatten(m.among(values))); some != nil {
			found = m.Join(some, absent{})
		}
	}
	if mp.others != nil {
		if other := m.present(m.peek(mp.others.cell, nil)); other != nil {
			found = m.Join(m.fresh(other), found)
		}
	}
	if mp.state.serial < m.detached && found == (absent{}) && mayChangeLater(mp.state) {
		return m.Join(m.Unknown("a map that may be filled later"), found)
	}
	return found
}

// rangeLookup returns what gives the value of each known key to a range over a map that starts now.
//
// What was stored under an unknown key may have replaced any entry. But the range has rounds of its own for
// that, so the round of a known key need only be one that may be skipped, and keeps its value apart.
func (m *Machine) rangeLookup(mp *Map) func(key Value) (v, present Value) {
	others := mp.others
	if others == nil || mp.Watcher != nil || m.present(m.peek(others.cell, nil)) == nil {
		return func(key Value) (Value, Value) { return m.Lookup(mp, key) }
	}
	atStart := others.cell.value
	return func(key Value) (v, present Value) {
		if !same(others.cell.value, atStart) {
			return m.Lookup(mp, key)
		}
		mp.others = nil
		v, present = m.Lookup(mp, key)
		mp.others = others
		return v, m.Join(present, Zero{})
	}
}

// askWatcher gives a watched map the entry that it had all along, unless the program has put its own there first.
func (m *Machine) askWatcher(mp *Map, key Value) {
	hash, known := m.hash(key)
	if e := mp.entries[hash]; known && e != nil && !e.supplied {
		return
	}
	if first := mp.Watcher.LookedUp(m, key); first == nil {
		m.SetKey(mp, key, m.Computed(key))
	} else if !known {
		m.addOther(mp, key, first)
	} else if mp.entries[hash] == nil {
		e := mp.entry(hash, key)
		e.cell.value, e.supplied = first, true
	}
}

// addOther gives a watched map the value that its watcher has supplied for a key that is not known.
func (m *Machine) addOther(mp *Map, key, v Value) {
	if mp.others == nil && v != (absent{}) {
		mp.others = &entry{key: m.Computed(key), cell: mp.newCell(unknownKey), supplied: true}
		mp.others.cell.value = v
	}
}

func (m *Machine) lostEntry(mp *Map) Value {
	if mp.state.value == nil {
		return m.Unknown("memory that is made on another path")
	}
	return m.reveal(mp.state.value)
}

// present returns v less the case that it is absent, or nil if it certainly is.
func (m *Machine) present(v Value) Value {
	switch v := m.Resolve(v).(type) {
	case absent:
		return nil
	case *Choice:
		return m.join(v.cond, m.present(v.Yes), m.present(v.No))
	default:
		return v
	}
}

// fresh returns a value like v that is not taken to be the same one, for where v stands for several.
func (m *Machine) fresh(v Value) Value {
	switch v := v.(type) {
	case *Unknown:
		return m.CopyOf(m.Derived(v), v)
	case *Choice:
		return m.among(mapValues(m.Alternatives(v), m.fresh))
	}
	return v
}

// Pairs returns the entries of a map, in the order in which they were first inserted.
func (m *Machine) Pairs(v Value) []Pair {
	switch mp := m.Resolve(v).(type) {
	case Zero:
		return nil
	case *Choice:
		pairs := slices.Concat(m.Pairs(mp.Yes), m.Pairs(mp.No))
		for i := range pairs {
			pairs[i].Maybe = true
		}
		return pairs
	case *Map:
		var others []Pair
		if mp.Watcher != nil {
			var keys []Value
			keys, others = mp.Watcher.Ranged(m)
			for _, key := range keys {
				m.askWatcher(mp, key)
			}
		}
		if mp.state.value != (Zero{}) {
			return []Pair{{m.lostEntry(mp), m.lostEntry(mp), true}}
		}
		if mp.Watcher != nil {
			return append(m.pairsOf(mp), others...)
		}
		return m.pairsOf(mp)
	default:
		return []Pair{{m.Derived(mp), m.Derived(mp), true}}
	}
}

func (m *Machine) pairsOf(mp *Map) []Pair {
	m.log(mp.state, nil, reading)
	m.steps += len(mp.order) / 4
	pairs := make([]Pair, 0, len(mp.order))
	for _, e := range mp.order {
		held := m.peek(e.cell, nil)
		if v := m.present(held); v != nil {
			pairs = append(pairs, Pair{e.key, v, m.mayBeAbsent(held)})
		}
	}
	if mp.others != nil {
		if v := m.present(m.peek(mp.others.cell, nil)); v != nil {
			pairs = append(pairs, Pair{m.Derived(mp.others.key), v, true})
		}
	}
	return pairs
}

func (m *Machine) mayBeAbsent(v Value) bool {
	if choice, ok := m.Resolve(v).(*Choice); ok {
		return m.mayBeAbsent(choice.Yes) || m.mayBeAbsent(choice.No)
	}
	return m.Resolve(v) == absent{}
}

// CloneMap returns a new map with the entries of another, or nil for nil.
func (m *Machine) CloneMap(v Value) Value {
	return m.Each(v, func(v Value) Value {
		from, ok := v.(*Map)
		if v == (Zero{}) {
			return v
		}
		if !ok || from.state.value != (Zero{}) || from.state.isShared && from.Watcher != nil {
			clone := m.Derived(v)
			why := *clone.Why
			why.observed, clone.Why = m.observer != nil, &why
			return clone
		}
		m.log(from.state, nil, reading)
		m.steps += len(from.order) / 4
		to := m.NewMap()
		to.Note, to.Watcher, to.Marks = from.Note, from.Watcher, from.Marks
		for _, e := range from.order {
			copied := to.entry(e.cell.key[1:], e.key)
			copied.cell.value, copied.supplied = m.peek(e.cell, nil), e.supplied
		}
		if from.others != nil {
			to.others = &entry{key: from.others.key, cell: to.newCell(unknownKey)}
			to.others.cell.value = m.peek(from.others.cell, nil)
		}
		return to
	})
}

package eval

import "slices"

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

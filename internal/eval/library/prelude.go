//go:build ignore

// Package prelude has twins of library functions, which the evaluator runs in their place. It is never compiled.
//
// A twin is named after the function's package, any receiver's type, and the function. It
// has the same type parameters, and any receiver as its first parameter. The evaluator knows
// a struct's fields by name alone, so a twin may keep its own in a library's type.
package prelude

type ordered interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr | ~float32 | ~float64 | ~string
}

// These are builtins. See sort.go.

func overwrite[S ~[]E, E any](old, with S) S                    { panic(0) }
func sortBy[S ~[]E, E any](s S, less func(a, b E) bool, _ bool) { panic(0) }
func split(s, sep string) []string                              { panic(0) }
func fields(s string) []string                                  { panic(0) }

func cmp_Less[T ordered](x, y T) bool { return x < y }

func cmp_Compare[T ordered](x, y T) int {
	if x < y {
		return -1
	} else if x > y {
		return 1
	}
	return 0
}

func cmp_Or[T comparable](values ...T) (zero T) {
	for _, v := range values {
		if v != zero {
			return v
		}
	}
	return zero
}

func slices_Contains[S ~[]E, E comparable](s S, want E) bool {
	for _, v := range s {
		if v == want {
			return true
		}
	}
	return false
}

func slices_ContainsFunc[S ~[]E, E any](s S, f func(E) bool) bool {
	for _, v := range s {
		if f(v) {
			return true
		}
	}
	return false
}

func slices_Index[S ~[]E, E comparable](s S, want E) int {
	return slices_IndexFunc(s, func(v E) bool { return v == want })
}

func slices_IndexFunc[S ~[]E, E any](s S, f func(E) bool) int {
	for i, v := range s {
		if f(v) {
			return i
		}
	}
	return -1
}

func slices_Equal[S ~[]E, E comparable](a, b S) bool {
	if len(a) != len(b) {
		return false
	}
	for i, v := range a {
		if v != b[i] {
			return false
		}
	}
	return true
}

func slices_Clone[S ~[]E, E any](s S) S {
	if s == nil {
		return nil
	}
	return append(S{}, s...)
}

func slices_Clip[S ~[]E, E any](s S) S { return s[:len(s):len(s)] }

func slices_Grow[S ~[]E, E any](s S, n int) S {
	if s == nil && n > 0 {
		return S{}
	}
	return overwrite(s, slices_Clone(s))
}

func slices_Concat[S ~[]E, E any](lists ...S) (all S) {
	for _, s := range lists {
		all = append(all, s...)
	}
	return all
}

func slices_Insert[S ~[]E, E any](s S, i int, values ...E) S {
	return overwrite(s, slices_Concat(s[:i], S(values), s[i:]))
}

func slices_Delete[S ~[]E, E any](s S, i, j int) S { return overwrite(s, slices_Concat(s[:i], s[j:])) }

func slices_DeleteFunc[S ~[]E, E any](s S, drop func(E) bool) S {
	var kept S
	for _, v := range s {
		if !drop(v) {
			kept = append(kept, v)
		}
	}
	return overwrite(s, kept)
}

func slices_Compact[S ~[]E, E comparable](s S) S {
	return slices_CompactFunc(s, func(a, b E) bool { return a == b })
}

func slices_CompactFunc[S ~[]E, E any](s S, equal func(E, E) bool) S {
	var kept S
	var last E
	first := true
	for _, v := range s {
		if first || !equal(v, last) {
			kept = append(kept, v)
		}
		first, last = false, v
	}
	return overwrite(s, kept)
}

func slices_Reverse[S ~[]E, E any](s S) {
	for i, j := 0, len(s)-1; i < j; i, j = i+1, j-1 {
		s[i], s[j] = s[j], s[i]
	}
}

func slices_Values[S ~[]E, E any](s S) func(func(E) bool) {
	return func(yield func(E) bool) {
		for _, v := range s {
			if !yield(v) {
				return
			}
		}
	}
}

func slices_All[S ~[]E, E any](s S) func(func(int, E) bool) {
	return func(yield func(int, E) bool) {
		for i, v := range s {
			if !yield(i, v) {
				return
			}
		}
	}
}

func slices_Backward[S ~[]E, E any](s S) func(func(int, E) bool) {
	return func(yield func(int, E) bool) {
		for i := len(s) - 1; i >= 0 && yield(i, s[i]); i-- {
		}
	}
}

func slices_AppendSeq[S ~[]E, E any](s S, seq func(func(E) bool)) S {
	seq(func(v E) bool { s = append(s, v); return true })
	return s
}

func slices_Collect[E any](seq func(func(E) bool)) []E { return slices_AppendSeq([]E(nil), seq) }

func slices_Sort[S ~[]E, E ordered](s S) { sortBy(s, func(a, b E) bool { return a < b }, false) }

func slices_SortFunc[S ~[]E, E any](s S, cmp func(a, b E) int) {
	sortBy(s, func(a, b E) bool { return cmp(a, b) < 0 }, false)
}

func slices_SortStableFunc[S ~[]E, E any](s S, cmp func(a, b E) int) {
	sortBy(s, func(a, b E) bool { return cmp(a, b) < 0 }, true)
}

func slices_Sorted[E ordered](seq func(func(E) bool)) []E {
	s := slices_Collect(seq)
	slices_Sort(s)
	return s
}

func slices_SortedFunc[E any](seq func(func(E) bool), cmp func(E, E) int) []E {
	s := slices_Collect(seq)
	slices_SortFunc(s, cmp)
	return s
}

func sort_Strings(s []string) { slices_Sort(s) }
func sort_Ints(s []int)       { slices_Sort(s) }

func maps_All[M ~map[K]V, K comparable, V any](m M) func(func(K, V) bool) {
	return func(yield func(K, V) bool) {
		for k, v := range m {
			if !yield(k, v) {
				return
			}
		}
	}
}

func maps_Keys[M ~map[K]V, K comparable, V any](m M) func(func(K) bool) {
	return func(yield func(K) bool) { maps_All(m)(func(k K, _ V) bool { return yield(k) }) }
}

func maps_Values[M ~map[K]V, K comparable, V any](m M) func(func(V) bool) {
	return func(yield func(V) bool) { maps_All(m)(func(_ K, v V) bool { return yield(v) }) }
}

func expmaps_Keys[M ~map[K]V, K comparable, V any](m M) []K {
	return slices_AppendSeq([]K{}, maps_Keys(m))
}
func expmaps_Values[M ~map[K]V, K comparable, V any](m M) []V {
	return slices_AppendSeq([]V{}, maps_Values(m))
}

func maps_Copy[M1 ~map[K]V, M2 ~map[K]V, K comparable, V any](to M1, from M2) {
	for k, v := range from {
		to[k] = v
	}
}

func maps_Insert[M ~map[K]V, K comparable, V any](m M, seq func(func(K, V) bool)) {
	seq(func(k K, v V) bool { m[k] = v; return true })
}

func maps_Collect[K comparable, V any](seq func(func(K, V) bool)) map[K]V {
	m := make(map[K]V)
	maps_Insert(m, seq)
	return m
}

func maps_DeleteFunc[M ~map[K]V, K comparable, V any](m M, drop func(K, V) bool) {
	for k, v := range m {
		if drop(k, v) {
			delete(m, k)
		}
	}
}

func strings_SplitSeq(s, sep string) func(func(string) bool) { return slices_Values(split(s, sep)) }
func strings_FieldsSeq(s string) func(func(string) bool)     { return slices_Values(fields(s)) }

// A builder stands for a bytes.Buffer too.
type builder struct{ text string }

func bytes_NewBufferString(s string) *builder { return &builder{s} }

func strings_Builder_WriteString(b *builder, s string) (int, error) { b.text += s; return len(s), nil }
func strings_Builder_Write(b *builder, p []byte) (int, error) {
	return strings_Builder_WriteString(b, string(p))
}
func strings_Builder_WriteRune(b *builder, r rune) (int, error) {
	return strings_Builder_WriteString(b, string(r))
}
func strings_Builder_WriteByte(b *builder, c byte) error { b.text += string([]byte{c}); return nil }
func strings_Builder_String(b *builder) string           { return b.text }
func strings_Builder_Bytes(b *builder) []byte            { return []byte(b.text) }
func strings_Builder_Len(b *builder) int                 { return len(b.text) }
func strings_Builder_Reset(b *builder)                   { b.text = "" }
func strings_Builder_Grow(*builder, int)                 {}

func io_WriteString(w interface{ Write([]byte) (int, error) }, s string) (int, error) {
	return w.Write([]byte(s))
}

type once struct{ done bool }

func sync_Once_Do(o *once, f func()) {
	if !o.done {
		o.done = true
		f()
	}
}

func sync_OnceFunc(f func()) func() {
	o := new(once)
	return func() { sync_Once_Do(o, f) }
}

func sync_OnceValue[T any](f func() T) func() T {
	var v T
	do := sync_OnceFunc(func() { v = f() })
	return func() T { do(); return v }
}

func sync_OnceValues[T1, T2 any](f func() (T1, T2)) func() (T1, T2) {
	var a T1
	var b T2
	do := sync_OnceFunc(func() { a, b = f() })
	return func() (T1, T2) { do(); return a, b }
}

type holder[T any] struct{ held T }

func atomic_Pointer_Load[T any](p *holder[*T]) *T     { return p.held }
func atomic_Pointer_Store[T any](p *holder[*T], v *T) { p.held = v }
func atomic_Value_Load(p *holder[any]) any            { return p.held }
func atomic_Value_Store(p *holder[any], v any)        { p.held = v }

type syncMap struct{ entries map[any]any }

func sync_Map_Load(m *syncMap, key any) (any, bool) { v, ok := m.entries[key]; return v, ok }
func sync_Map_Delete(m *syncMap, key any)           { delete(m.entries, key) }

func sync_Map_Store(m *syncMap, key, v any) {
	if m.entries == nil {
		m.entries = make(map[any]any)
	}
	m.entries[key] = v
}

func sync_Map_LoadOrStore(m *syncMap, key, v any) (any, bool) {
	if old, ok := m.entries[key]; ok {
		return old, true
	}
	sync_Map_Store(m, key, v)
	return v, false
}

func sync_Map_Range(m *syncMap, f func(key, v any) bool) { maps_All(m.entries)(f) }

func url_Values_Set(v map[string][]string, key, value string) { v[key] = []string{value} }
func url_Values_Add(v map[string][]string, key, value string) { v[key] = append(v[key], value) }
func url_Values_Del(v map[string][]string, key string)        { delete(v, key) }
func url_Values_Has(v map[string][]string, key string) bool   { _, ok := v[key]; return ok }

func url_Values_Get(v map[string][]string, key string) string {
	if list := v[key]; len(list) > 0 {
		return list[0]
	}
	return ""
}

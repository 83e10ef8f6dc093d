package handling

import (
	"go/token"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/library"
	"github.com/toolvet/toolvet/internal/support/bounds"
	"github.com/toolvet/toolvet/internal/support/jsontree"
)

// This file finds a valid call that gets to some place in a handler.
//
// The first guess has the required arguments, and what the general call needed on its way there. The handler may
// still refuse it:
//
//	if !strings.HasPrefix(receipt, "loan-") {
//		return failure
//	}
//
// So a concrete call notes, for each test of an argument, a value that would take it the other way. The search
// applies the last of those, which is most often the one that has turned the call away, and tries again.

// A Goal is what [Handler.Find] looks for.
type Goal struct {
	// Event is from the general record. The search starts from its conditions.
	Event Event
	// With has the keys of the arguments that the call must have, and Without those that it must lack.
	With, Without []string
	Options       Options
	// IsFailure says that the goal is on the way to an error.
	IsFailure bool
	// IsReached reports whether a record is one that is looked for.
	IsReached func(*Record) bool
}

// A repair is a value that would take a call the other way at some test of an argument.
type repair struct {
	key   string
	value *jsontree.Value
}

// Find returns the record of a valid call that reaches a goal, or nil if it finds none.
func (h *Handler) Find(goal Goal) *Record {
	fitted := func(call Call) Call {
		call = h.Including(call, goal.With...)
		for _, key := range goal.Without {
			if call.Get(key) != nil {
				call = h.With(call, key, nil)
			}
		}
		return call
	}
	goal.Options.IsThorough = goal.Options.IsThorough || h.isReplayed(goal.Event.Location)
	// Several rules make the smallest call, so it often costs nothing.
	if record := h.Try(fitted(h.Minimal()), goal.Options); goal.IsReached(record) {
		return record
	}
	if h.IsOpaque() {
		return nil
	}
	call, tried := fitted(h.Guess(goal.Event)), make(map[string]bool)
	for range bounds.Repairs.Limit {
		record := h.Try(call, goal.Options)
		if goal.IsReached(record) {
			return record
		}
		if (goal.Event.NeedsAnswer || goal.IsFailure) && record.hasAssumedSuccess {
			goal.Options.IsThorough = true
			continue
		}
		next, isFound := h.repaired(record, goal.Without, tried)
		if !isFound {
			break
		}
		call = next
	}
	return nil
}

// Reach returns the record of a valid call that gets to an operation of the general call, or nil if it finds none.
func (h *Handler) Reach(op Operation) *Record {
	hasVisited := func(r *Record) bool { return slices.ContainsFunc(r.visited, op.Is) }
	return h.Find(Goal{Event: op.Event, With: h.Input.Declared(op.Arguments()), IsReached: hasVisited})
}

// ReachOutcome returns the record of a call that may end as the general call does, or nil if it finds none.
func (h *Handler) ReachOutcome(o Outcome) *Record {
	isSame := func(other Outcome) bool { return other.Kind == o.Kind && other.Is(o.Location) }
	isReached := func(r *Record) bool { return slices.ContainsFunc(r.Outcomes, isSame) }
	if record := h.Find(Goal{Event: o.Event, IsReached: isReached}); record != nil {
		return record
	}
	for _, key := range h.Input.Names { // it may be how a call without a required argument ends
		if call := h.With(h.Minimal(), key, nil); h.Input.Properties[key].IsRequired && h.Accepts(call) && isReached(h.Try(call, Options{})) {
			return h.Try(call, Options{})
		}
	}
	return nil
}

// Ordinary returns the record of a valid call that may succeed, or nil if it finds none. The call has the given arguments.
func (h *Handler) Ordinary(with ...string) *Record {
	return h.Find(Goal{With: with, IsReached: (*Record).MaySucceed})
}

// Guess returns a call that passes the tests which the general call has passed on its way to an event, as far as they tell.
func (h *Handler) Guess(event Event) Call {
	call := h.Minimal()
	for _, c := range event.Conditions {
		if len(c.Arguments) != 1 || h.Input.Properties[c.Arguments[0]] == nil {
			continue
		}
		key, changed := c.Arguments[0], call
		switch p := h.Input.Properties[key]; {
		case c.Equals != nil && c.Holds:
			changed = h.With(call, key, h.Input.like(key, c.Equals))
		case c.Equals == nil && !c.IsPresence && slices.Equal(p.Types, []string{"boolean"}) && (c.Holds || call.Get(key) != nil):
			changed = h.With(call, key, jsontree.Bool(c.Holds))
		case c.Equals == nil && c.Holds:
			changed = h.Including(call, key)
		}
		if changed != call && h.IsValid(changed) {
			call = changed
		}
	}
	return call
}

// repaired returns the call of a record with the last repair that has not been tried, and whether there is one.
func (h *Handler) repaired(record *Record, omitted []string, tried map[string]bool) (Call, bool) {
	for _, r := range slices.Backward(record.repairs) {
		id := r.key + " " + r.value.Identity()
		if tried[id] || slices.Contains(omitted, r.key) || h.Input.Properties[r.key] == nil {
			continue
		}
		tried[id] = true
		if call := h.With(*record.Call, r.key, r.value); call.key() != record.Call.key() && h.IsValid(call) {
			return call, true
		}
	}
	return Call{}, false
}

// like returns a value for an argument, given one for its text or its number. That is put in a list if the argument is one.
func (in *Input) like(key string, v *jsontree.Value) *jsontree.Value {
	if p := in.Properties[key]; p != nil && slices.Equal(p.Types, []string{"array"}) {
		return jsontree.Array(v)
	}
	return v
}

// suggest notes a repair, if a value is made of one argument.
func (r *recorder) suggest(tested eval.Value, value *jsontree.Value) {
	if keys := r.sources.keysIn(r.m.MarksOf(tested)); len(keys) == 1 {
		r.record.repairs = append(r.record.repairs, repair{keys[0], r.Input.like(keys[0], value)})
	}
}

// noteComparison is told of a comparison in a concrete call.
func (r *recorder) noteComparison(op token.Token, x, y eval.Value) {
	argument, limit := eval.AsConst(r.m.Resolve(x)), eval.AsConst(r.m.Resolve(y))
	if argument == nil || limit == nil {
		return
	}
	if argument.Marks() == nil {
		argument, limit = limit, argument
	}
	marks := argument.Marks()
	switch isEquality := op == token.EQL || op == token.NEQ; {
	case len(marks) != 1 || limit.Marks() != nil || eval.IsZero(limit) && isEquality:
	case marks[0].How == eval.Length:
		r.suggestLength(r.sources[marks[0].Source].key, int(argument.Int), int(limit.Int))
	case isEquality || limit.Text == "" && math.Abs(limit.Float)+math.Abs(float64(limit.Int)) < eval.HugeLength:
		r.suggest(argument, constantOf(limit, nil))
	}
}

// suggestLength notes a repair for a test of the length of a string. The test may also be of the parts that it has been split into.
func (r *recorder) suggestLength(key string, have, want int) {
	const longestWorthTrying = 64
	text := r.record.Call.Get(key).Str()
	if text != "" && have == len(text) && have < want && want <= longestWorthTrying {
		r.record.repairs = append(r.record.repairs, repair{key, jsontree.String(text + strings.Repeat("a", want-have))})
	}
}

// noteTestingCall is told of a call of a library in a concrete call, which may be one that tests or parses an argument.
func (r *recorder) noteTestingCall(c *eval.Call) {
	text := func(i int) string { text, _ := eval.Text(c.Resolve(c.Arg(i))); return text }
	suggest := func(operand int, value string) { r.suggest(c.Arg(operand), jsontree.String(value)) }
	switch c.ID {
	case "strings.HasPrefix", "strings.CutPrefix":
		if !strings.HasPrefix(text(0), text(1)) {
			suggest(0, text(1)+text(0))
		}
	case "strings.HasSuffix", "strings.CutSuffix":
		if !strings.HasSuffix(text(0), text(1)) {
			suggest(0, text(0)+text(1))
		}
	case "strings.Split", "strings.SplitN", "strings.Cut":
		if !strings.Contains(text(0), text(1)) {
			suggest(0, text(0)+text(1)+text(0))
		}
	case "strings.EqualFold":
		suggest(0, text(1))
	case "strconv.Atoi", "strconv.ParseInt", "strconv.ParseUint", "strconv.ParseFloat":
		suggest(0, "4711")
	case "strconv.ParseBool":
		suggest(0, "true")
	case "time.ParseDuration":
		suggest(0, "5m")
	case "time.Parse":
		suggest(1, time.Date(2026, time.January, 2, 15, 4, 5, 0, time.UTC).Format(text(0)))
	case "github.com/google/uuid.Parse", "github.com/google/uuid.Validate":
		suggest(0, sampleFormats["uuid"])
	case "net/url.Parse", "net/url.ParseRequestURI":
		if eval.AsConst(c.Resolve(c.Arg(0))) != nil && !strings.Contains(text(0), "/") {
			suggest(0, sampleFormats["uri"])
		}
	case "regexp.MatchString":
		suggest(1, matching(text(0), text(1)))
	case "regexp.Regexp.MatchString", "regexp.Regexp.FindStringSubmatch":
		if re, isKnown := library.Data[*regexp.Regexp](c.Resolve(c.Arg(0))); isKnown {
			suggest(1, matching(re.String(), text(1)))
		}
	}
}

// noteTableLookup is told of a look-up in a concrete call, which may be that of an argument in a table of allowed values.
func (r *recorder) noteTableLookup(table, key eval.Value) {
	mp, isKnown := r.m.Resolve(table).(*eval.Map)
	if !isKnown || mp.Watcher != nil || r.m.MarksOf(key) == nil {
		return
	}
	if pairs := r.m.Pairs(mp); len(pairs) > 0 && eval.AsConst(pairs[0].Key) != nil {
		r.suggest(key, constantOf(eval.AsConst(pairs[0].Key), nil))
	}
}

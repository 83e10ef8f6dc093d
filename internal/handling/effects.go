package handling

import (
	"regexp"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/effect"
	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/ir"
)

// This file finds what a handler does to the world that it should not: a change by a read-only tool, a print, and a race.

var (
	fileChanges = []string{"os.Remove", "os.RemoveAll", "os.WriteFile", "os.Create", "os.Rename", "os.Truncate", "io/ioutil.WriteFile"}
	// scratchPlaces give a place where a file is no part of the world.
	scratchPlaces = []string{"os.CreateTemp", "os.MkdirTemp", "os.TempDir", "os.UserCacheDir", "io/ioutil.TempFile", "io/ioutil.TempDir"}
	// requestMakers has the index of the method among the arguments of each function that makes an HTTP request.
	requestMakers = map[string]int{"net/http.NewRequest": 0, "net/http.NewRequestWithContext": 1}

	changingCommand = regexp.MustCompile(`^(\S*/)?(rm|rmdir|mv|unlink|shred|truncate|kill|pkill|chmod|chown|` +
		`git (push|commit|reset|clean|rm)|kubectl (delete|apply|patch|scale)|docker (rm|rmi|kill|stop))\b`)
	changingStatement = regexp.MustCompile(`(?i)^\s*(DELETE|UPDATE|DROP|TRUNCATE|ALTER)\b`)
)

type effectsSeen struct {
	usesScratch bool
	mutations   []entry.Effect
	// settingTests has the statements that have tested a setting for debugging.
	settingTests []settingTest
	// synchronizes says that the run has taken a lock, or used a channel.
	synchronizes bool

	reach
	controls map[effect.Kind][]string
}

func (s *subject) effectAt(at spot, what string) entry.Effect {
	return entry.Effect{Spot: s.locate(at.site, at.stack), What: what, Path: at.path()}
}

// noteEffect is told of each call.
func (r *run) noteEffect(c *eval.Call) {
	if !r.isGeneral && !r.barred {
		return
	}
	r.usesScratch = r.usesScratch || slices.Contains(scratchPlaces, c.ID)
	if f, acts := effect.Of(c.ID); acts {
		r.addKind(kindOfCall(c, f))
		r.noteMutation(c, f)
	}
	if what := Print(c); what != "" && r.isGeneral && !r.speculating && !r.isDebugging() {
		r.notePrint(what)
	}
}

func (r *run) notePrint(what string) {
	conflict := entry.Conflict{Effect: r.effectAt(here(r.m), what), Kind: entry.Prints, Entry: r.tool.Label()}
	if !slices.ContainsFunc(r.found.Conflicts, func(other entry.Conflict) bool { return other.Place == conflict.Place }) {
		r.found.Conflicts = append(r.found.Conflicts, conflict)
	}
}

func kindOfCall(c *eval.Call, f effect.Function) effect.Kind {
	if isReadOnly := c.ID == "os.OpenFile" && eval.IsZero(c.Arg(1)); isReadOnly {
		return effect.ReadsFile
	}
	return f.Kind
}

func (r *run) noteMutation(c *eval.Call, f effect.Function) {
	if !r.tool.ReadOnly() {
		return
	}
	if what := r.mutation(c, f); what != "" {
		r.mutations = append(r.mutations, r.effectAt(here(r.m), what))
		if r.barred {
			c.Exit()
		}
	}
}

// mutation says how a call changes the world, or returns "". A POST or an INSERT may only be a search, or a note of the read.
func (r *run) mutation(c *eval.Call, f effect.Function) string {
	if slices.Contains(fileChanges, c.ID) {
		return "calls " + eval.ShortName(c.ID)
	}
	if i, ok := requestMakers[c.ID]; ok {
		if method, _ := eval.Text(c.Resolve(c.Arg(i))); slices.Contains([]string{"DELETE", "PUT", "PATCH"}, strings.ToUpper(method)) {
			return "sends " + method
		}
	}
	switch {
	case f.Operand == effect.None:
	case f.Kind == effect.Command:
		line, _ := eval.Text(c.Resolve(c.Arg(f.Operand)))
		for _, item := range c.Items(c.Arg(f.Operand + 1)).List {
			word, _ := eval.Text(item.Value)
			line += " " + word
		}
		if command := changingCommand.FindString(line); command != "" && !strings.Contains(line, "dry-run") && !strings.Contains(line, " -0") {
			return "runs " + command
		}
	case f.Kind == effect.Database:
		text, _ := eval.Text(c.Resolve(c.Arg(f.Operand)))
		if statement := changingStatement.FindString(text); statement != "" {
			return "runs the statement " + strings.ToUpper(strings.TrimSpace(statement))
		}
	}
	return ""
}

// checkMutation finds a change that every successful call of a read-only tool makes.
func (s *subject) checkMutation() {
	if r := s.general; r.mutations == nil || !r.succeeds || r.usesScratch {
		return
	}
	if barred := s.call(scenario{required: present, deep: true, barred: true}); barred.cannotSucceed() && barred.mutations != nil {
		s.found.Mutation = &barred.mutations[0]
	}
}

// mayConflict reports whether a function may have an effect that is judged here.
func (r *run) mayConflict(fn *ir.Func) bool {
	reach := r.reachOf(fn)
	return reach.conflicts || reach.mutates && r.tool.ReadOnly()
}

var locks = newPattern(`\.(Lock|TryLock|Acquire|CompareAndSwap)$`)

func (r *run) noteLock(id string) {
	r.synchronizes = r.synchronizes || r.isGeneral && locks.MatchString(id)
}

// noteMapWrite is told of a change to a map. Two at once end the process, which no recovery can prevent.
func (r *run) noteMapWrite(mp eval.Value) {
	if r.isGeneral && r.tool.Concurrent && !r.synchronizes && !r.inLibrary() && !r.middleware.locks && !r.runsOnce() && r.m.Outlives(mp) {
		r.note(entry.SharedMap, "", here(r.m), "", "")
	}
}

// runsOnce reports whether the current code is run by a sync.Once.
func (r *run) runsOnce() bool {
	for stack := r.m.Stack(); stack != nil; stack = stack.Caller {
		if strings.HasPrefix(stack.Func.Name, "sync_Once") {
			return true
		}
	}
	return false
}

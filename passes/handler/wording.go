package handler

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/entry"
	"github.com/toolvet/toolvet/internal/catalog/kinds"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/spell"
)

const neverRead = "is never read, so the model's value is ignored; read it, or remove it"

// word returns the text of a problem, which continues a sentence that starts with the tool, and its level.
// The text is empty for a problem that another check reports.
func word(e *entry.Entry, p entry.HandlerProblem) (string, rule.Level) {
	warn := func(format string, args ...any) (string, rule.Level) {
		return fmt.Sprintf(format, args...), rule.Warning
	}
	fail := func(format string, args ...any) (string, rule.Level) {
		return fmt.Sprintf(format, args...), rule.Error
	}
	if text, level := wordListed(e, p); text != "" {
		return text, level
	}
	const checkIt = "check the assertion with a second result"
	switch p.Code {
	case entry.Undeclared:
		return warn("reads the argument %q, which its schema does not declare, so the model never sends it%s", p.Key, hint(e, p.Key))
	case entry.UndeclaredNeeded:
		return fail("needs the argument %q, which its schema does not declare, so every call fails%s", p.Key, hint(e, p.Key))
	case entry.NeverRead:
		return warn(neverRead)
	case entry.WrongType:
		return fail("reads the argument %q as %s, but its schema says %s, so the model's value is never used; make them agree", p.Key, p.Have, p.Want)
	case entry.ImpossibleType:
		return fail("asserts that the argument %q is %s, which decoded JSON never is, so the model's value is never used; assert %s, and convert that",
			p.Key, p.Have, cmp.Or(p.Want, "float64, string, bool, []any or map[string]any"))
	case entry.WrongFieldType:
		return fail("binds the argument %q to a field of type %s, but its schema says %s, so decoding fails; make them agree", p.Key, p.Have, p.Want)
	case entry.ExponentFormat:
		return warn("prints the argument %q with %%v, which gives 3.4e+07 for 34000000, since JSON numbers are float64; convert it to an integer first", p.Key)
	case entry.PanicsIfOmitted:
		return fail("panics when the optional argument %q is left out; allow for its absence, or require it", p.Key)
	case entry.PanicsIfMissing:
		return fail("panics when a call lacks the argument %q, and the server is not seen to validate calls; %s", p.Key, checkIt)
	case entry.PanicsIfMistyped:
		return fail("panics when the argument %q has another type, and the server is not seen to validate calls; %s", p.Key, checkIt)
	case entry.PanicsWithNone:
		return fail("panics when a call has no arguments at all; %s, or use GetArguments", checkIt)
	case entry.FailsWithNone:
		return fail("decodes its raw arguments even when a valid call has none, and then fails; decode them only if they are not empty")
	case entry.OptionalNeeded:
		return fail("fails without the argument %q, which its schema says is optional; require it, or give it a default", p.Key)
	case entry.OtherDefault:
		return warn("takes %s when the argument %q is left out, but its schema gives the default %s; make them agree", p.Have, p.Key, p.Want)
	case entry.NoEffect:
		return warn("has the argument %q, which %s, so the model's value is ignored; use it, or remove it", p.Key, noEffect(p))
	case entry.DefaultUnapplied:
		return warn("sends a zero when the argument %q is left out, though its schema gives the default %s, which the server does not apply; apply it in the handler", p.Key, p.Want)
	case entry.NeedsSomeOptional:
		return warn("fails on every call that has only its required arguments; require what it needs, or say in the description that one of them must be given")
	case entry.Unbounded:
		if strings.Contains(p.Have, ".Must") {
			return fail("gives the argument %q to %s, which panics on text that it cannot parse; call the function that returns an error", p.Key, p.Have)
		}
		return fail("uses the argument %q for %s, and neither the schema nor the code bounds it, so a large or negative number panics; check it first", p.Key, p.Have)
	case entry.SharedMap:
		return fail("writes to a map that outlives the call, with no lock, so two calls at once end the process; guard it with a sync.Mutex")
	case entry.FollowsNil:
		return fail("panics when a request has no %s, which a client may leave out; test it for nil", p.Key)
	case entry.TextOnly:
		return fail("has an output schema but succeeds with text alone, which clients reject; return structured content too")
	case entry.ResultNotObject:
		return fail("returns structured content of type %s, which is no JSON object, so clients reject it; wrap it in a struct", p.Have)
	case entry.ResultWrongType:
		return fail("returns %s as %s, but its output schema says %s, so clients reject it; make them agree", cmp.Or(p.Key, "its result"), p.Have, p.Want)
	case entry.ResultLacks:
		return fail("returns structured content without %q, which its output schema requires, so clients reject it; return the declared type", p.Key)
	case entry.ResultHasExtra:
		return fail("returns structured content with %q, which its output schema forbids, so clients reject it; return the declared type", p.Key)
	case entry.EmptyOutput:
		return warn("has struct{} for its output, so clients that prefer structured content show {} in place of its text; use any, and return nil")
	case entry.ErrorAsSuccess:
		return warn("returns the text of an error as a success, so the client cannot tell that the call failed; mark the result as an error")
	default:
		return "", rule.Warning
	}
}

// wordListed is like [word], for the problems that read differently for a prompt, a resource or a completion.
func wordListed(e *entry.Entry, p entry.HandlerProblem) (string, rule.Level) {
	if e.Kind == kinds.Tool || e.Marked() {
		return "", rule.Warning
	}
	what := fmt.Sprintf("the argument %q", p.Key)
	if e.Kind.HasURI() {
		what = fmt.Sprintf("the variable %q", p.Key)
	}
	switch isUndeclared := p.Code == entry.Undeclared || p.Code == entry.UndeclaredNeeded; {
	case isUndeclared && e.Kind == kinds.Completion:
		return "reads " + what + ", which no prompt or template has, so it never comes; correct the name", rule.Warning
	case p.Code == entry.Undeclared:
		return "reads " + what + ", which it does not declare, so it never comes" + hint(e, p.Key), rule.Warning
	case p.Code == entry.UndeclaredNeeded:
		return "needs " + what + ", which it does not declare, so every request fails" + hint(e, p.Key), rule.Error
	case p.Code == entry.NeverRead:
		return "never reads " + what + ", so its value is ignored; read it, or remove it", rule.Warning
	case p.Code == entry.NoEffect:
		return "has " + what + ", which " + noEffect(p) + ", so its value is ignored; use it, or remove it", rule.Warning
	case p.Code == entry.OptionalNeeded:
		return "fails without " + what + ", which is optional; require it, or give it a default", rule.Error
	case p.Code == entry.WrongType, p.Code == entry.ImpossibleType:
		return "asserts that " + what + " is " + p.Have + ", which always fails, since mcp-go gives a []string; assert that, and take its first item", rule.Error
	case p.Code == entry.Unenforced:
		return "is served with a hole when a request lacks " + what + ", which the server does not enforce; return an error if it is empty", rule.Note
	}
	return "", rule.Warning
}

func noEffect(p entry.HandlerProblem) string {
	if p.Have == "" {
		return "is read, but changes no call that succeeds"
	}
	return "reaches only " + p.Have
}

func hint(e *entry.Entry, key string) string {
	if name := cmp.Or(nearestUnread(e, key), nearest(key, properties(e))); name != "" {
		return fmt.Sprintf("; did you mean %q?", name)
	}
	return "; declare it"
}

// nearestUnread returns the property that is never read and that a key most likely stands for, or "".
func nearestUnread(e *entry.Entry, key string) string {
	var unread []string
	for _, p := range e.Handling.Problems {
		if p.Code == entry.NeverRead {
			unread = append(unread, p.Key)
		}
	}
	return nearest(key, unread)
}

// nearest is like [spell.Nearest], but first allows for another way of joining words.
func nearest(key string, names []string) string {
	plain := strings.NewReplacer("_", "", "-", "")
	for _, name := range names {
		if strings.EqualFold(plain.Replace(name), plain.Replace(key)) {
			return name
		}
	}
	return spell.Nearest(key, names)
}

func ruleOf(code entry.HandlerCode) *rule.Rule {
	switch code {
	case entry.Undeclared, entry.UndeclaredNeeded:
		return rule.HandlerUndeclared
	case entry.NeverRead, entry.NoEffect:
		return rule.HandlerUnread
	case entry.WrongType, entry.ImpossibleType, entry.WrongFieldType:
		return rule.HandlerWrongType
	case entry.ExponentFormat:
		return rule.HandlerNumberFormat
	case entry.PanicsIfOmitted, entry.PanicsIfMissing, entry.PanicsIfMistyped, entry.PanicsWithNone, entry.Unbounded, entry.FollowsNil:
		return rule.HandlerPanic
	case entry.FailsWithNone, entry.OptionalNeeded, entry.NeedsSomeOptional:
		return rule.HandlerOptionalNeeded
	case entry.OtherDefault, entry.DefaultUnapplied:
		return rule.HandlerDefault
	case entry.SharedMap:
		return rule.HandlerSharedMap
	case entry.EmptyOutput:
		return rule.HandlerEmptyOutput
	case entry.ErrorAsSuccess:
		return rule.HandlerErrorAsSuccess
	case entry.Unenforced:
		return rule.HandlerUnenforced
	default:
		return rule.HandlerStructured
	}
}

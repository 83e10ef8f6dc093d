package handling

import (
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/eval"
	"github.com/toolvet/toolvet/internal/eval/library"
)

// This file makes the calls of functions that have no code, by what each kind does with its arguments.

// computingPackages are those whose functions only compute a result, but for the few that [acting] matches.
var computingPackages = []string{
	"bytes", "encoding/base64", "encoding/hex", "html", "math", "net/mail", "net/netip", "net/url", "path", "path/filepath",
	"regexp", "strconv", "strings", "time", "unicode", "unicode/utf8", "github.com/google/uuid", "github.com/spf13/cast",
}

var (
	acting = newPattern(`\.(Sleep|After|AfterFunc|Tick|NewTimer|NewTicker|Reset|Set|Add|Del|Write\w*|Read\w*|Walk\w*|Glob|Encode|Decode|New(En|De)coder)$`)
	// validatesSchema matches the functions that check a value against a JSON Schema, and put nothing in it to use.
	validatesSchema = newPattern(`jsonschema.*\.Validate$`)
	// makesError matches the functions of any library that word an error.
	makesError = newPattern(`(^|/)x?errors\.(New|Wrap|With|Join|Errorf)|\.Errorf$`)
)

// packageOf returns the path of the package that an ID is from.
func packageOf(id string) string {
	slash := strings.LastIndexByte(id, '/') + 1
	name, rest, _ := strings.Cut(id[slash:], ".")
	// A major version may follow a dot, as in yaml.v3.
	if version, _, more := strings.Cut(rest, "."); more && len(version) > 1 && version[0] == 'v' && version[1] <= '9' {
		name += "." + version
	}
	return id[:slash] + name
}

func isStandard(pkg string) bool {
	first, _, _ := strings.Cut(pkg, "/")
	return !strings.Contains(first, ".")
}

func isLog(id string) bool {
	isLogger := library.Fallback(id) != nil && !strings.HasPrefix(id, "context.")
	return isLogger || strings.HasPrefix(id, "go.opentelemetry.io/otel")
}

func computes(id string) bool {
	return slices.Contains(computingPackages, packageOf(id)) && (!acting.MatchString(id) || id == "net/url.Values.Encode" || id == "time.Time.Add")
}

func (r *run) callLibrary(c *eval.Call, proceed func() eval.Value) eval.Value {
	if result := r.callAccessor(c); result != nil {
		return result
	}
	if result := r.elicit(c); result != nil {
		return result
	}
	pkg := packageOf(c.ID)
	switch {
	case c.ID == "" || r.program.Has(pkg) && !r.program.Unit(pkg).Library:
		return r.callUnknown(c)
	case isLog(c.ID):
		r.noteLogged(c.Args)
		r.muted = true
		return r.m.WithMarks(nil, proceed)
	case makesError.MatchString(c.ID):
		r.muted = true
		return r.m.WithMarks(r.relabel(r.m.MarksOf(c.Args...), label.derived), proceed)
	case pkg == "fmt":
		r.noteComputed(c.Args)
		return r.format(c, proceed)
	case computes(c.ID):
		if c.ID != "strings.TrimSpace" {
			r.noteComputed(c.Args)
		}
		return r.compute(c, proceed)
	case pkg == "reflect":
		return r.reflect(c, proceed)
	}
	return r.callActing(c, proceed)
}

// callActing makes a call of a library's function that may do anything with its arguments.
func (r *run) callActing(c *eval.Call, proceed func() eval.Value) eval.Value {
	pkg := packageOf(c.ID)
	r.noteLock(c.ID)
	r.noteMust(c)
	r.noteSent(c)
	r.noteWork(c)
	held := r.holdingsOf(c.Args...)
	if !isStandard(pkg) {
		if held.untyped && validatesSchema.MatchString(c.ID) {
			r.validates = true
			return c.Result()
		}
		r.addPackage(pkg)
		if held.untyped {
			r.lose("a call of " + eval.ShortName(c.ID) + ", which is given all the arguments")
		}
		return r.handOver(c, held) // the builtins of frameworks are about tools
	}
	r.noteComputed(c.Args)
	if pkg == "encoding/json" {
		return r.handOver(c, held)
	}
	if r.isGeneral {
		held.functions = nil
		r.keep(held, c.Args...)
		r.noteSink(c)
	}
	r.muted = true
	if strings.HasPrefix(c.ID, "context.With") { // what it keeps counts as stored, and need not be followed from call to call
		return c.Result()
	}
	return r.m.WithMarks(nil, proceed)
}

// callUnknown makes a call of a function value that is not known, or of a method of one of the program's own interfaces.
func (r *run) callUnknown(c *eval.Call) eval.Value {
	r.noteLock(c.ID)
	held := r.holdingsOf(c.Args...)
	callee, _ := c.Resolve(c.Arg(0)).(*eval.Unknown)
	switch {
	case callee != nil && callee.Why.What == "a channel":
		r.synchronizes = true
	case held.decoded && c.ID == "":
		r.lose("a call of a function that is not known, and that is given the arguments")
	case held.untyped, held.decoded && !slices.ContainsFunc(c.Args, r.isInput): // a service that is handed the input reads it
		r.lose("a call of " + eval.ShortName(c.ID) + ", which is given the arguments")
	default:
		r.followImplementations(c, r.program.Implementations(c.ID))
	}
	if c.Dead() {
		return eval.Zero{}
	}
	r.noteWork(c)
	return r.handOver(c, held)
}

// reflect makes a call of package reflect. What the library describes of that shows all that becomes of its arguments.
func (r *run) reflect(c *eval.Call, proceed func() eval.Value) eval.Value {
	if r.program.HasBuiltin(c.ID) {
		return proceed()
	}
	held := r.holdingsOf(c.Args...)
	if held.untyped {
		r.lose("a call of " + eval.ShortName(c.ID) + ", which is given the arguments")
	}
	return r.handOver(c, held)
}

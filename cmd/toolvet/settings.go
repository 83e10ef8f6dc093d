package main

import (
	"flag"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/driver/checklist"
	"github.com/toolvet/toolvet/internal/driver/settings"
	"github.com/toolvet/toolvet/internal/output/provider"
)

// settingFlags are the flags that stand for the keys of .toolvet.yaml.
type settingFlags struct {
	*cli
	flags   *flag.FlagSet
	given   settings.Settings
	targets string
}

// checkFlags defines the flags that choose the checks and their options.
func (c *cli) checkFlags(flags *flag.FlagSet) *settingFlags {
	f := &settingFlags{cli: c, flags: flags}
	flags.StringVar(&f.targets, "target", "", "comma-separated `providers` and clients to check for: "+strings.Join(provider.TargetNames(), ", "))
	flags.StringVar(&f.given.Server, "server", "", "the `name` that clients put before a tool's, if not the server's own")
	flags.BoolVar(&f.given.Complete, "complete", false, "report each thing that could not be read, and fail if no tool is found")
	flags.BoolVar(&f.given.Notes, "notes", false, "also report notes, which are advice")
	for _, name := range checklist.Names() {
		flags.Bool(name, true, "run the "+name+" check")
	}
	return f
}

// withGate adds the flags that say which findings fail the run.
func (f *settingFlags) withGate() *settingFlags {
	f.flags.IntVar(&f.given.Budget, "budget", 0, "report a server whose tool list is over this many `tokens`")
	f.flags.StringVar(&f.given.FailOn, "fail-on", "",
		"exit 1 only for a finding of this `level` or above: "+strings.Join(rule.LevelNames, ", ")+"; or none, to exit 0 whatever is found")
	f.flags.StringVar(&f.given.Baseline, "baseline", "", "report only the findings that `file` does not record")
	return f
}

// override puts each flag that the user has given in the place of a module's setting.
// As under go vet, to name any check as true switches off those that are not named.
func (f *settingFlags) override(s *settings.Settings) {
	var on []string
	f.flags.Visit(func(given *flag.Flag) {
		switch name := given.Name; {
		case name == "target":
			s.Targets = commaList(f.targets)
		case name == "server":
			s.Server = f.given.Server
		case name == "complete":
			s.Complete = f.given.Complete
		case name == "notes":
			s.Notes = f.given.Notes
		case name == "budget":
			s.Budget = f.given.Budget
		case name == "fail-on":
			s.FailOn = f.given.FailOn
		case name == "baseline" && f.given.Baseline != "":
			s.Baseline, _ = filepath.Abs(f.path(f.given.Baseline)) // to read the file will show any error
		case name == "baseline", name == "write-baseline":
			s.Baseline = ""
		case !slices.Contains(checklist.Names(), name):
		case given.Value.String() == "true":
			on = append(on, name)
		default:
			s.Disable = append(s.Disable, name)
		}
	})
	if on != nil {
		s.Disable = slices.DeleteFunc(append(s.Disable, checklist.Names()...), func(name string) bool { return slices.Contains(on, name) })
	}
}

func commaList(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' })
}

// listedName matches one item of a list of names. A template may have commas of its own, between its braces.
var listedName = regexp.MustCompile(`(\{[^{}]*\}|[^, ])+`)

// appendNames returns the function of a flag that takes a list of names, and may be repeated.
func appendNames(to *[]string) func(string) error {
	return func(names string) error {
		*to = append(*to, listedName.FindAllString(names, -1)...)
		return nil
	}
}

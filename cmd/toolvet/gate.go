package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/atomicfile"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/driver"
	"github.com/toolvet/toolvet/internal/driver/baseline"
	"github.com/toolvet/toolvet/internal/driver/settings"
)

// A gate decides which findings are shown, and which of those fail the run.
type gate struct {
	*cli

	flags               *flag.FlagSet
	failOn, read, write string

	level   rule.Level
	records []baseline.Record
	// recorded counts the findings that the baseline has kept back.
	recorded int
}

func newGate(c *cli, flags *flag.FlagSet) *gate {
	g := &gate{cli: c, flags: flags}
	flags.StringVar(&g.failOn, "fail-on", "", "exit 1 only for a finding of this `level` or above: "+strings.Join(rule.LevelNames, ", ")+"; or none, to exit 0 whatever is found")
	flags.StringVar(&g.read, "baseline", "", "report only the findings that `file` does not record")
	flags.StringVar(&g.write, "write-baseline", "", "record the findings in `file`, and report none")
	return g
}

// prepare checks the flags and reads the baseline, so that a mistake shows before a long analysis.
func (g *gate) prepare() (err error) {
	g.level, err = settings.FailingLevel(g.failOn)
	if err != nil {
		return err
	}
	if g.failOn == rule.Note.String() {
		err = g.flags.Set("notes", "true")
	}
	switch {
	case g.read != "" && g.write != "":
		return errors.New("-baseline reads a file and -write-baseline writes one; give one")
	case isSource(g.path(g.write)):
		return fmt.Errorf("-write-baseline names %s, which is part of a Go program; name another file", g.write)
	case g.read != "":
		g.records, err = baseline.Read(g.path(g.read))
		if errors.Is(err, os.ErrNotExist) {
			return fmt.Errorf("%w; make it with -write-baseline", err)
		}
	}
	return err
}

func (g *gate) isOn(name string) bool { return g.flags.Lookup(name).Value.String() == "true" }

// sift returns the findings to show.
func (g *gate) sift(result *driver.Result, checks []*analysis.Analyzer) ([]driver.Finding, error) {
	switch {
	case g.write != "":
		name := g.path(g.write)
		if err := atomicfile.Write(name, baseline.Format(result.Findings)); err != nil {
			return nil, err
		}
		g.note("findings recorded in %s: %d", g.write, len(result.Findings))
		return nil, nil
	case g.read == "":
		return result.Findings, nil
	}
	fresh, unused := baseline.Subtract(result.Findings, g.records)
	g.recorded = len(result.Findings) - len(fresh)
	result.Hidden, unused = baseline.Subtract(result.Hidden, unused)
	for _, e := range unused {
		if g.wasLookedFor(e, result, checks) {
			g.note("%s:%d: this finding is gone, so its line is no longer needed: %s", g.read, e.Number, e.Text)
		}
	}
	return fresh, nil
}

// wasLookedFor reports whether a run would have had the finding that a baseline records, if it were still there.
func (g *gate) wasLookedFor(r baseline.Record, result *driver.Result, checks []*analysis.Analyzer) bool {
	isItsCheck := func(a *analysis.Analyzer) bool { return a.Name == r.Rule.Check() }
	isItsPackage := func(p fragment.Loaded) bool { return r.IsAbout(p.PkgPath, p.Dir) }
	return slices.ContainsFunc(checks, isItsCheck) && (r.Rule != rule.Gap || g.isOn("complete")) && slices.ContainsFunc(result.Packages, isItsPackage)
}

func (g *gate) fails(shown []driver.Finding) bool {
	return g.failOn != settings.Never && slices.ContainsFunc(shown, func(f driver.Finding) bool { return f.Level >= g.level })
}

// demandsAll reports whether a run fails for what it has not read. With a level or a baseline, a gap is a finding like any other.
func (g *gate) demandsAll(result *driver.Result) bool {
	hasNoFinding := result.Unread != nil || len(fragment.Records(result.Fragments)) == 0
	return g.failOn != settings.Never && g.isOn("complete") && (hasNoFinding || g.failOn+g.read+g.write == "")
}

package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/atomicfile"
	"github.com/toolvet/toolvet/internal/catalog/finding"
	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/driver"
	"github.com/toolvet/toolvet/internal/driver/baseline"
	"github.com/toolvet/toolvet/internal/driver/settings"
)

// A gate decides which findings are shown, and which of those fail the run.
type gate struct {
	*cli

	flags               *flag.FlagSet
	failOn, read, write string

	level   finding.Level
	entries []baseline.Entry
	// recorded counts the findings that the baseline has kept back.
	recorded int
}

func newGate(c *cli, flags *flag.FlagSet) *gate {
	g := &gate{cli: c, flags: flags}
	flags.StringVar(&g.failOn, "fail-on", "", "exit 1 only for a finding of this `level` or above: "+strings.Join(finding.LevelNames, ", ")+"; or none, to exit 0 whatever is found")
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
	if g.failOn == finding.Note.String() {
		err = g.flags.Set("notes", "true")
	}
	switch {
	case g.read != "" && g.write != "":
		return errors.New("-baseline reads a file and -write-baseline writes one; give one")
	case isSource(g.path(g.write)):
		return fmt.Errorf("-write-baseline names %s, which is part of a Go program; name another file", g.write)
	case g.read != "":
		g.entries, err = baseline.Read(g.path(g.read))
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
		if err := atomicfile.Write(name, baseline.Format(result.Findings, baseline.Dir(name))); err != nil {
			return nil, err
		}
		g.note("findings recorded in %s: %d", g.write, len(result.Findings))
		return nil, nil
	case g.read == "":
		return result.Findings, nil
	}
	fresh, unused := baseline.Subtract(result.Findings, g.entries, baseline.Dir(g.path(g.read)))
	g.recorded = len(result.Findings) - len(fresh)
	result.Hidden, _ = baseline.Subtract(result.Hidden, unused, baseline.Dir(g.path(g.read)))
	for _, e := range unused {
		if g.wasLookedFor(e, result, checks) {
			g.note("%s:%d: this finding is gone, so its line is no longer needed: %s", g.read, e.Number, e.Text)
		}
	}
	return fresh, nil
}

// wasLookedFor reports whether a run would have had the finding of a baseline's entry, if it were still there.
func (g *gate) wasLookedFor(e baseline.Entry, result *driver.Result, checks []*analysis.Analyzer) bool {
	file, err := filepath.Abs(e.File)
	info, missing := os.Stat(file)
	if err != nil || missing != nil {
		return true
	}
	isThatFile := func(name string) bool { other, err := os.Stat(name); return err == nil && os.SameFile(info, other) }
	return slices.ContainsFunc(checks, func(a *analysis.Analyzer) bool { return a.Name == e.Check }) &&
		(e.Level != finding.Note.String() || g.isOn("notes")) && (e.Check != "unresolved" || g.isOn("complete")) &&
		slices.ContainsFunc(result.Packages, func(p fragment.Loaded) bool { return slices.ContainsFunc(p.GoFiles, isThatFile) })
}

func (g *gate) fails(shown []driver.Finding) bool {
	return g.failOn != settings.Never && slices.ContainsFunc(shown, func(f driver.Finding) bool { return f.Level >= g.level })
}

// demandsAll reports whether a run fails for what it has not read. With a level or a baseline, a gap is a finding like any other.
func (g *gate) demandsAll(result *driver.Result) bool {
	hasNoFinding := result.Unread != nil || len(fragment.Records(result.Fragments)) == 0
	return g.failOn != settings.Never && g.isOn("complete") && (hasNoFinding || g.failOn+g.read+g.write == "")
}

package main

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"

	"github.com/rogpeppe/go-internal/diff"
	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/driver"
	"github.com/toolvet/toolvet/internal/driver/fix"
	"github.com/toolvet/toolvet/internal/driver/load"
	"github.com/toolvet/toolvet/internal/driver/report"
)

// A fixer does the work of -fix and -diff.
type fixer struct {
	*cli

	checks   []*analysis.Analyzer
	patterns []string
	texts    sync.Map // of each file, as it was last analysed
}

func (f *fixer) analyze(ctx context.Context) (*driver.Result, error) {
	f.config.Read = func(name string, text []byte) { f.texts.Store(name, text) }
	result, err := f.cli.analyze(ctx, f.checks, f.patterns)
	if err != nil {
		return nil, err
	}
	fix.Withhold(result.Findings, result.NamedDirs(), f.analysed)
	return result, nil
}

func (f *fixer) analysed(name string) []byte {
	stored, _ := f.texts.Load(name)
	text, _ := stored.([]byte)
	return text
}

// apply fixes and analyses in turn, since a mended directive can bring more to light.
// If it fails, as when the fixed source does not compile, it puts every file back.
func (f *fixer) apply(ctx context.Context) (*driver.Result, error) {
	const maxRounds = 5
	var w fix.Writer
	skipped, applied := make(map[string]bool), 0
	result, err := f.analyze(ctx)
	for round := 0; err == nil && round < maxRounds; round++ {
		files := slices.DeleteFunc(fix.Apply(result.Findings, f.analysed), func(file fix.File) bool { return skipped[file.Name] })
		if len(files) == 0 {
			break
		}
		for _, file := range files {
			if err := w.Write(file); err != nil {
				skipped[file.Name] = true
				f.note("%s is not fixed: %v", load.Relative(file.Name, f.config.Dir), err)
				continue
			}
			applied += file.Fixes
		}
		result, err = f.analyze(ctx)
	}
	if err != nil {
		failed := w.Undo()
		if failed == nil && len(w.Written()) > 0 {
			f.note("the fixes were undone; see them with -diff, and apply them by hand")
		}
		return nil, errors.Join(err, failed)
	}
	for _, name := range w.Written() {
		f.note("fixed %s", load.Relative(name, f.config.Dir))
	}
	f.explainWithheld(result.Findings)
	if n := countFunc(result.Hidden, hasFix); n > 0 {
		f.note("applied %s; with -notes, there are %d more", count(applied, "fix"), n)
	} else {
		f.note("applied %s", count(applied, "fix"))
	}
	return result, nil
}

func (f *fixer) explainWithheld(findings []driver.Finding) {
	var last driver.Finding
	for _, one := range findings {
		if one.Withheld != "" && (one.Position != last.Position || one.Withheld != last.Withheld) {
			f.note("%s:%d is not fixed: %s", load.Relative(one.Position.Filename, f.config.Dir), one.Position.Line, one.Withheld)
			last = one
		}
	}
}

// preview writes the diff to standard output, and the findings that it does not mend to standard error.
func (f *fixer) preview(findings []driver.Finding) error {
	for _, file := range fix.Apply(findings, f.analysed) {
		name := filepath.ToSlash(load.Relative(file.Name, f.config.Dir))
		if _, err := f.stdout.Write(diff.Diff("a/"+name, file.Old, "b/"+name, file.New)); err != nil {
			return err
		}
	}
	f.explainWithheld(findings)
	return report.Text(f.stderr, slices.DeleteFunc(slices.Clone(findings), func(one driver.Finding) bool { return one.Fix != nil }), f.config.Dir)
}

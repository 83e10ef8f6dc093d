// Package analyzer is toolvet as a library: the suite of analyzers for a driver
// of your own, and one call that returns the document for some packages.
package analyzer

import (
	"context"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/driver"
	"github.com/toolvet/toolvet/internal/driver/load"
	"github.com/toolvet/toolvet/manifest"
	"github.com/toolvet/toolvet/passes/export"
)

// Analyzers returns the checks, and last the pass that gathers the document.
func Analyzers() []*analysis.Analyzer { return append(driver.All(), export.Analyzer) }

// Config says where and how to load packages. The zero value is the go command's own behaviour.
type Config struct {
	// Dir is the directory that patterns are relative to.
	Dir string
	// Env is the environment of the go command. If it is nil, that of the process is used.
	Env []string
	// Tags lists build tags.
	Tags []string
}

// Load returns the document for the packages that match the patterns, or for ./... if there are none.
//
// It fails if the packages do not load, or if a marked entry would be wrong.
// Lesser findings do not stop it, and are not returned.
func Load(ctx context.Context, cfg Config, patterns ...string) (*manifest.Document, error) {
	result, err := driver.Job{Config: load.Config{Dir: cfg.Dir, Env: cfg.Env, Tags: strings.Join(cfg.Tags, ",")}, Patterns: patterns}.Run(ctx)
	if err != nil {
		return nil, err
	}
	doc, _, err := fragment.Merge(result.Fragments)
	if err != nil {
		return nil, err
	}
	return doc, nil
}

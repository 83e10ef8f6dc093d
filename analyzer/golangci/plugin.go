// Package golangci registers toolvet as a module plugin of golangci-lint.
//
// Its settings are targets, a list of providers for the portability check;
// disable, a list of checks to switch off; and server, complete and notes, which are the
// command's flags of those names. Any other setting is an error.
package golangci

import (
	"fmt"

	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/driver"
	"github.com/toolvet/toolvet/internal/driver/checklist"
)

func init() { register.Plugin("toolvet", newPlugin) }

type settings struct {
	Targets  []string `json:"targets"`
	Disable  []string `json:"disable"`
	Server   string   `json:"server"`
	Complete bool     `json:"complete"`
	Notes    bool     `json:"notes"`
}

type plugin struct{ checks []*analysis.Analyzer }

func newPlugin(raw any) (register.LinterPlugin, error) {
	s, err := register.DecodeSettings[settings](raw)
	if err != nil {
		return nil, fmt.Errorf("toolvet: %w; the settings are targets and disable, each a list, and server, complete and notes", err)
	}
	checks, err := driver.Checks(checklist.Options{Targets: s.Targets, Server: s.Server, Complete: s.Complete, Notes: s.Notes}, s.Disable)
	if err != nil {
		return nil, fmt.Errorf("toolvet: %w", err)
	}
	for i, check := range checks {
		checks[i] = withoutTraces(check)
	}
	return plugin{checks}, nil
}

// withoutTraces returns a copy of a check whose diagnostics have no related information,
// since golangci-lint would count each step of a trace as an issue of its own.
func withoutTraces(check *analysis.Analyzer) *analysis.Analyzer {
	clone := *check
	clone.Run = func(pass *analysis.Pass) (any, error) {
		plain := *pass
		plain.Report = func(d analysis.Diagnostic) {
			d.Related = nil
			pass.Report(d)
		}
		return check.Run(&plain)
	}
	return &clone
}

func (p plugin) BuildAnalyzers() ([]*analysis.Analyzer, error) { return p.checks, nil }

func (plugin) GetLoadMode() string { return register.LoadModeTypesInfo }

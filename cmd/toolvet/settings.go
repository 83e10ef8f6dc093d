package main

import (
	"errors"
	"flag"
	"strconv"
	"strings"

	"github.com/toolvet/toolvet/internal/driver/load"
	"github.com/toolvet/toolvet/internal/driver/settings"
)

// applySettings gives each flag of check that the user has not given its value from the module's file of settings.
func (c *cli) applySettings(flags *flag.FlagSet) error {
	s, err := settings.Read(c.config.Dir)
	if err != nil {
		return err
	}
	defaults := map[string]string{
		"target": strings.Join(s.Targets, ","), "server": s.Server, "complete": strconv.FormatBool(s.Complete),
		"notes": strconv.FormatBool(s.Notes), "fail-on": s.FailOn, "budget": strconv.Itoa(s.Budget), "baseline": load.Relative(s.Baseline, c.config.Dir),
	}
	for _, check := range s.Disable {
		defaults[check] = "false"
	}
	flags.Visit(func(given *flag.Flag) {
		delete(defaults, given.Name)
		if given.Name == "write-baseline" {
			delete(defaults, "baseline")
		}
	})
	for name, value := range defaults {
		err = errors.Join(err, flags.Set(name, value))
	}
	return err
}

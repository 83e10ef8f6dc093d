//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A ratio is what toolvet takes on one program, as a share of what idle takes.
type ratio struct {
	program      string
	time, memory float64
}

// measureSweep runs toolvet with some arguments on each module in a folder, and prints its ratios. The median and the worst come last.
func measureSweep(folder, toolvet, idle string, arguments []string) error {
	goMods, err := filepath.Glob(filepath.Join(folder, "*", "go.mod"))
	if err != nil || goMods == nil {
		return fmt.Errorf("%s has no folder with a go.mod", folder)
	}
	var ratios []ratio
	fmt.Printf("%-32s %8s %8s %6s %8s %8s %6s\n", "toolvet "+strings.Join(arguments, " "), "idle s", "s", "ratio", "idle MB", "MB", "ratio")
	for _, goMod := range goMods {
		dir, err := filepath.EvalSymlinks(filepath.Dir(goMod))
		if err != nil {
			return err
		}
		name := filepath.Base(filepath.Dir(goMod))
		costs, err := race([]contender{
			{"idle", dir, []string{idle, "-test=false", "./..."}}, {"toolvet", dir, slices.Concat([]string{toolvet}, arguments, []string{"./..."})},
		}, nil)
		if err != nil {
			fmt.Fprintf(os.Stderr, "%s is left out: %v\n", name, err)
			continue
		}
		yardstick, own := costs[0], costs[1]
		r := ratio{name, own.seconds / yardstick.seconds, own.megabytes / yardstick.megabytes}
		ratios = append(ratios, r)
		fmt.Printf("%-32s %8.2f %8.2f %6.2f %8.0f %8.0f %6.2f\n", name, yardstick.seconds, own.seconds, r.time, yardstick.megabytes, own.megabytes, r.memory)
	}
	if ratios == nil {
		return fmt.Errorf("no program in %s could be measured", folder)
	}
	printExtremes("time", ratios, func(r ratio) float64 { return r.time })
	printExtremes("memory", ratios, func(r ratio) float64 { return r.memory })
	return nil
}

func printExtremes(what string, ratios []ratio, of func(ratio) float64) {
	var values []float64
	for _, r := range ratios {
		values = append(values, of(r))
	}
	worst := ratios[slices.Index(values, slices.Max(values))]
	fmt.Printf("%s, of idle's, on %d programs: median %.2f; worst %.2f (%s)\n", what, len(ratios), median(values), of(worst), worst.program)
}

//go:build unix

// Command bench measures toolvet beside an analyzer that does nothing. Run it in toolvet's checkout:
//
//	go run ./internal/bench MODULE-DIR...           the command, on any modules
//	go run ./internal/bench -sweep FOLDER           the command, on each module in a folder, with the median and the worst
//	go run ./internal/bench -vet MODULE-DIR...      a first run under go vet
//	go run ./internal/bench -edit FILE MODULE-DIR   a run under go vet after an edit to one file, in a copy
//	go run ./internal/bench -lsp FILE MODULE-DIR    the language server, on unsaved edits to one file
//	go run ./internal/bench -scale                  generated modules, each at two sizes
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

var (
	runs  = flag.Int("runs", 5, "how often to run each command; the median counts")
	vet   = flag.Bool("vet", false, "measure a first run under go vet")
	edit  = flag.String("edit", "", "measure a run under go vet after an edit to this `file` of the module")
	sweep = flag.String("sweep", "", "measure each module in this `folder`")
	args  = flag.String("args", "check", "for -sweep: toolvet's `arguments`, such as \"export -effects\"")
	scale = flag.Bool("scale", false, "measure growth on generated modules")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal("bench: ", err)
	}
}

func run() error {
	if !*scale && *sweep == "" && flag.NArg() == 0 || *runs < 1 {
		return errors.New("name the directory of a module, or give -sweep or -scale")
	}
	temp, err := os.MkdirTemp("", "toolvet-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(temp)
	if err := build(temp); err != nil {
		return err
	}
	toolvet, idle := filepath.Join(temp, "toolvet"), filepath.Join(temp, "idle")
	if *scale {
		return measureScale(temp, toolvet)
	}
	if *sweep != "" {
		return measureSweep(*sweep, toolvet, idle, strings.Fields(*args))
	}
	for _, dir := range flag.Args() {
		title := filepath.Base(dir)
		switch {
		case *typeIn != "":
			err = measureServer(dir, toolvet, idle)
		case *edit != "":
			duplicate := filepath.Join(temp, "modules", title)
			err = os.CopyFS(duplicate, os.DirFS(dir))
			if err == nil {
				err = compare(title, underVet(duplicate, idle, toolvet), func() error { return addFunction(duplicate, *edit) })
			}
		case *vet:
			err = compare(title, underVet(dir, idle, toolvet), func() error { return build(temp) })
		default:
			err = compare(title, []contender{
				{"idle", dir, []string{idle, "-test=false", "./..."}},
				{"toolvet export", dir, []string{toolvet, "export", "./..."}},
				{"toolvet check", dir, []string{toolvet, "check", "./..."}},
			}, nil)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func underVet(dir, idle, toolvet string) []contender {
	return []contender{
		{"go vet, idle", dir, []string{"go", "vet", "-vettool=" + idle, "./..."}},
		{"go vet, toolvet", dir, []string{"go", "vet", "-vettool=" + toolvet, "./..."}},
	}
}

// addFunction adds an exported function to a file of a module, which its importers must then be vetted again for.
// It also compiles what go vet needs, so that the first contender does not pay for that alone.
func addFunction(dir, file string) error {
	source, err := os.ReadFile(filepath.Join(dir, file))
	if err != nil {
		return err
	}
	source = fmt.Appendf(source, "\nfunc Edit%d() {}\n", time.Now().UnixNano())
	if err := os.WriteFile(filepath.Join(dir, file), source, 0o644); err != nil {
		return err
	}
	_, _, err = measure(dir, []string{"go", "list", "-export", "-deps", "-test", "./..."})
	return err
}

// build links both tools with a new build ID. go vet has no cached result for such a
// tool, while the compiled packages stay in the build cache.
func build(bin string) error {
	id := fmt.Sprint("-ldflags=-buildid=", time.Now().UnixNano())
	if out, err := exec.Command("go", "build", id, "-o", bin, "./cmd/toolvet", "./internal/bench/idle").CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	return nil
}

type contender struct {
	name, dir string
	command   []string
}

// A cost is the median of what one contender takes.
type cost struct{ seconds, megabytes float64 }

// race runs the contenders in turn, so that all meet the same noise, and returns the cost of each.
// It calls prepare, unless that is nil, before each round.
func race(contenders []contender, prepare func() error) (costs []cost, err error) {
	seconds, megabytes := make([][]float64, len(contenders)), make([][]float64, len(contenders))
	for round := range *runs + 1 {
		if prepare != nil {
			if err := prepare(); err != nil {
				return nil, err
			}
		}
		for i, c := range contenders {
			s, mb, err := measure(c.dir, c.command)
			if err != nil {
				return nil, err
			}
			if round > 0 { // the first warms the caches
				seconds[i], megabytes[i] = append(seconds[i], s), append(megabytes[i], mb)
			}
		}
	}
	for i := range contenders {
		costs = append(costs, cost{median(seconds[i]), median(megabytes[i])})
	}
	return costs, nil
}

// compare prints the cost of each contender against that of the first.
func compare(title string, contenders []contender, prepare func() error) error {
	costs, err := race(contenders, prepare)
	if err != nil {
		return err
	}
	fmt.Println(title)
	for i, c := range costs {
		fmt.Printf("  %-24s %6.2f s (%5.2fx)  %5.0f MB (%5.2fx)\n",
			contenders[i].name, c.seconds, c.seconds/costs[0].seconds, c.megabytes, c.megabytes/costs[0].megabytes)
	}
	return nil
}

func measure(dir string, args []string) (seconds, megabytes float64, err error) {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = dir
	start := time.Now()
	out, err := cmd.CombinedOutput()
	if err != nil && cmd.ProcessState.ExitCode() != 1 { // 1 is for findings
		return 0, 0, fmt.Errorf("%v: %w\n%s", args, err, out)
	}
	peak := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" {
		peak /= 1024 // it counts bytes there
	}
	return time.Since(start).Seconds(), peak, nil
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

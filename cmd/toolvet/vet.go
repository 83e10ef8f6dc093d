package main

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/toolvet/toolvet/analyzer"
	"github.com/toolvet/toolvet/internal/driver/load"
)

// calledByVet recognizes the go command's two questions about a tool, and its order to analyse one package.
func calledByVet(args []string) bool {
	return slices.Equal(args, []string{"-flags"}) || slices.Equal(args, []string{"-V=full"}) ||
		len(args) > 0 && strings.HasSuffix(args[len(args)-1], "vet.cfg")
}

func runAsVetTool() {
	// Failing at -V=full makes one message, not hundreds of type errors. The go command would not show one at -flags.
	if err := load.CheckToolchain(os.Getenv("GOVERSION")); err != nil && os.Args[1] != "-flags" {
		fmt.Fprintln(os.Stderr, "toolvet:", err)
		os.Exit(exitUsage)
	}
	analyzers := analyzer.Analyzers()
	for _, a := range analyzers {
		for _, name := range []string{"target", "server", "complete"} {
			if f := a.Flags.Lookup(name); f != nil {
				flag.Var(f.Value, f.Name, f.Usage) // as the command itself spells it
			}
		}
	}
	flag.BoolFunc("notes", "also report notes, which are advice", func(value string) (err error) {
		for _, a := range analyzers {
			if notes := a.Flags.Lookup("notes"); notes != nil {
				err = cmp.Or(err, notes.Value.Set(value))
			}
		}
		return err
	})
	unitchecker.Main(analyzers...)
}

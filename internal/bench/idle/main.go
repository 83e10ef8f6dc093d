// Command idle is the yardstick of the benchmark: x/tools' stock driver, with an
// analyzer that has facts and does nothing. It also serves as a vet tool.
package main

import (
	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/multichecker"
)

type fact struct{ Set bool }

func (*fact) AFact() {}

func main() {
	multichecker.Main(&analysis.Analyzer{
		Name:      "idle",
		Doc:       "do nothing",
		FactTypes: []analysis.Fact{new(fact)},
		Run:       func(*analysis.Pass) (any, error) { return nil, nil },
	})
}

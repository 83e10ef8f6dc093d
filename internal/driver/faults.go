package driver

import (
	"cmp"
	"errors"
	"maps"
	"reflect"
	"slices"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/driver/checklist"
	"github.com/toolvet/toolvet/internal/support/fault"
)

// faults gathers the faults of toolvet's own in one run.
type faults struct {
	mu sync.Mutex
	// first has, by package, the fault that any others there follow from.
	first map[string]*fault.Error
}

// survive is a wrapper that gives a pass an empty result after a fault. An error would stop every package that imports its own.
func (f *faults) survive(run fault.Run) fault.Run {
	return func(pass *analysis.Pass) (any, error) {
		result, err := fault.Guard(run)(pass)
		caught, isFault := errors.AsType[*fault.Error](err)
		if !isFault {
			return result, err
		}
		f.mu.Lock()
		defer f.mu.Unlock()
		if f.first == nil {
			f.first = make(map[string]*fault.Error)
		}
		f.first[pass.Pkg.Path()] = cmp.Or(f.first[pass.Pkg.Path()], caught)
		if pass.Analyzer.ResultType == nil {
			return nil, nil
		}
		return reflect.New(pass.Analyzer.ResultType.Elem()).Interface(), nil
	}
}

// mayHaveCaused reports whether a finding may be there only because a pass has had an empty result, as an idle ignore directive may.
func (f *faults) mayHaveCaused(finding Finding) bool {
	return f.first[finding.Reporter] != nil && slices.Contains([]string{checklist.Marker, "graph", "generated"}, finding.Check())
}

func (f *faults) err() error {
	var list []error
	for _, path := range slices.Sorted(maps.Keys(f.first)) {
		list = append(list, f.first[path])
	}
	return errors.Join(list...)
}

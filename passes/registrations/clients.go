package registrations

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/eval/lower"
	"github.com/toolvet/toolvet/internal/gosrc/source"
	"github.com/toolvet/toolvet/internal/handling"
	"github.com/toolvet/toolvet/internal/support/bounds"
	"github.com/toolvet/toolvet/internal/support/effect"
)

// This file hands on what handlers need of the dependencies: the code of client libraries, and which of the rest cannot act on the world.

// dependencies is that part of a package's fact.
type dependencies struct {
	// Own describes the package itself, and Module is its module.
	Own    source.Dependency
	Module string
	// Clients has the code of the clients that it leads to, with their parts.
	Clients []code
	// Inert has, sorted, the dependencies that have no means to act on the world.
	Inert []string
}

// inheritFrom adds what the facts of a package's imports have. A package of the program takes each client
// that it imports. A dependency takes code only from its own module, so a client of a client is not read.
func (d *dependencies) inheritFrom(pass *analysis.Pass, imports []*dependencies, isProgram bool) {
	d.Module = source.Module(pass)
	index, importsOwnClient := make(map[string]int), false
	for _, imported := range imports {
		isSibling := imported.Module == d.Module
		d.Inert, d.Own.MayAct = append(d.Inert, imported.Inert...), d.Own.MayAct || imported.Own.MayAct
		importsOwnClient = importsOwnClient || isSibling && imported.Own.Reading == effect.AsClient
		if isProgram && imported.Own.Reading == effect.AsPart || !isProgram && !isSibling {
			continue
		}
		for _, c := range imported.Clients {
			c.Distance++
			if i, isKnown := index[c.Unit.Path]; isKnown {
				d.Clients[i].Distance = min(d.Clients[i].Distance, c.Distance)
			} else {
				index[c.Unit.Path], d.Clients = len(d.Clients), append(d.Clients, c)
			}
		}
	}
	paths := slices.Collect(maps.Keys(source.Imports(pass)))
	d.Own.MayAct = d.Own.MayAct || slices.ContainsFunc(paths, effect.Acting)
	if !isProgram {
		d.Own.Reading = effect.ReadingOf(pass.Pkg.Path(), sizeOf(pass), slices.Values(paths), importsOwnClient)
	}
}

// addOwn adds a dependency itself. A framework is described and never read.
func (d *dependencies) addOwn(pass *analysis.Pass, isFramework bool) {
	if known, isCut := source.Cut(pass); isCut {
		d.Own = known
	}
	if !d.Own.MayAct {
		d.Inert = append(d.Inert, pass.Pkg.Path())
	}
	files := source.Files(pass)
	if isFramework || d.Own.Reading == effect.NotRead || len(files) == 0 {
		d.Own.Reading, d.Clients = effect.NotRead, nil
		return
	}
	unit := lower.Unit(pass, lower.Options{})
	unit.Client, unit.Local, unit.Dir = true, false, filepath.Dir(pass.Fset.Position(files[0].Package).Filename)
	d.Clients = append(d.Clients, code{Unit: unit, Size: sizeOf(pass)})
}

// trim sorts the inert packages, and drops the farthest clients that are past the bound. A call of one then leaves a gap.
func (d *dependencies) trim() {
	slices.Sort(d.Inert)
	d.Inert = slices.Compact(d.Inert)
	dropped, total := make(map[*ir.Unit]bool), 0
	for _, c := range slices.SortedStableFunc(slices.Values(d.Clients), func(a, b code) int { return cmp.Or(a.Distance-b.Distance, a.Size-b.Size) }) {
		total += c.Size
		dropped[c.Unit] = total > bounds.AllClientBytes
	}
	d.Clients = slices.DeleteFunc(d.Clients, func(c code) bool { return dropped[c.Unit] })
}

// handlerProgram returns the code that the handlers of a package can reach.
func (lib *library) handlerProgram(pass *analysis.Pass) *handling.Program {
	var units []*ir.Unit
	isClient := make(map[string]bool)
	for _, c := range lib.Dependencies.Clients {
		units, isClient[c.Unit.Path] = append(units, c.Unit), true
	}
	for _, c := range lib.Code {
		if !isClient[c.Unit.Path] { // registration reads only its pointer helpers
			units = append(units, c.Unit)
		}
	}
	inert := lib.Dependencies.Inert
	return handling.NewProgram(pass.Pkg, units, func(path string) bool {
		_, isInert := slices.BinarySearch(inert, path)
		return isInert
	})
}

// sizeOf returns the size of a package's source in bytes, less its tests.
func sizeOf(pass *analysis.Pass) (size int) {
	for _, file := range source.Files(pass) {
		size += pass.Fset.File(file.FileStart).Size()
	}
	return size
}

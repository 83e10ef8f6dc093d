// Package listing writes what toolvet list shows: the entries, their gaps, their cost in tokens, or their effects.
package listing

import (
	"fmt"
	"io"
	"path/filepath"

	"github.com/toolvet/toolvet/internal/catalog/fragment"
	"github.com/toolvet/toolvet/internal/driver"
	"github.com/toolvet/toolvet/internal/driver/load"
	"github.com/toolvet/toolvet/internal/support/display"
)

// A Printer writes views of one run's result.
type Printer struct {
	Out    io.Writer
	Result *driver.Result
	// Dir is the working directory, from which positions are spelled.
	Dir string
}

// Position spells a place as a path from the working directory, if its package was loaded.
func (p Printer) Position(place fragment.Place) string {
	dir := p.Result.Dirs[place.Package]
	if dir == "" {
		return display.Printable(place.String())
	}
	return display.Printable(fmt.Sprintf("%s:%d:%d", load.Relative(filepath.Join(dir, place.File), p.Dir), place.Line, place.Col))
}

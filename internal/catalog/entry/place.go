package entry

import (
	"cmp"
	"fmt"
)

// A Place is a position that means the same on every machine.
type Place struct {
	Package string `json:"package"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Col     int    `json:"col"`
}

func (p Place) String() string { return fmt.Sprintf("%s/%s:%d:%d", p.Package, p.File, p.Line, p.Col) }

// Compare orders places by package, file, line and column.
func (p Place) Compare(q Place) int {
	return cmp.Or(cmp.Compare(p.Package, q.Package), cmp.Compare(p.File, q.File), cmp.Compare(p.Line, q.Line), cmp.Compare(p.Col, q.Col))
}

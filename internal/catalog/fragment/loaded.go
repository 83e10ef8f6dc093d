package fragment

import "golang.org/x/tools/go/packages"

// A Loaded is a package that a driver has analysed, with its entries.
type Loaded struct {
	*packages.Package

	Declared *Package
}

// Package base is an indirect import of the tools that use its types.
package base

// Colour is a paint.
type Colour string

const (
	// Red is warm.
	Red     Colour = "red"
	blue    Colour = "blue" // cold
	Default        = Red
)

type Size struct {
	Width int `json:"width"` // in pixels
}

// deep is unexported, and three imports down from the main package.
//
//toolvet:tool
func deep() {}

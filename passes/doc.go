// Package passes holds no code. Each directory below it is one analyzer, and its tests run them all on their fixtures.
package passes

// Package toolvet holds the tests of the whole product. The command is in
// cmd/toolvet, and the library in analyzer, manifest and registry.
package toolvet

// Package generated defines the generated check.
//
// # Analyzer generated
//
// generated: check that toolvet_gen.go matches its package
//
// The generated file names each function's parameters in order, and holds its
// schemas. If two parameters of one type change places and toolvet gen is not run,
// the program still compiles, and each call swaps its arguments.
//
// A package with no generated file is left alone.
package generated

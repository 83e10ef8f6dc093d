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
// Errors:
//   - parameters or results in another order than the file has
//   - a function that the file lacks, or should lack
//   - a union with other variants than the file has
//
// Warnings:
//   - a schema or a description that is out of date
//
// A package with no generated file is left alone.
package generated

// Package genfile recognizes the file that toolvet gen writes.
package genfile

import (
	"bytes"
	"regexp"
)

// Name is that of the file, in each package with marked functions.
const Name = "toolvet_gen.go"

var generatedHeader = regexp.MustCompile(`(?m)^// Code generated .* DO NOT EDIT\.\r?$`)

// IsBlank reports whether a file has nothing in it, as after an interrupted write.
func IsBlank(text []byte) bool { return len(bytes.Trim(text, "\ufeff \t\r\n\x00")) == 0 }

// IsGenerated reports whether a file of that name holds nothing that a person wrote.
func IsGenerated(text []byte) bool { return generatedHeader.Match(text) || IsBlank(text) }

//go:build old

package main

const quotedAsText = ""

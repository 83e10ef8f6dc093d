//go:build !cutting

package main

func recursiveTools() []defined { return nil }

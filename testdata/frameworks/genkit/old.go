//go:build old

package main

func newerTools() []defined { return nil }

//go:build integration

package e2e

func init() { databaseDriver = "package main\n\nimport _ \"modernc.org/sqlite\"\n" }

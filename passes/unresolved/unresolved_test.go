package unresolved_test

import (
	"testing"

	"github.com/toolvet/toolvet/passes/internal/checktest"
	"github.com/toolvet/toolvet/passes/unresolved"
)

func TestFixtures(t *testing.T) { checktest.Run(t, unresolved.New(true), "unresolved") }

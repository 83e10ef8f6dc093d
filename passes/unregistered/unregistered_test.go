package unregistered_test

import (
	"testing"

	"github.com/toolvet/toolvet/passes/internal/checktest"
	"github.com/toolvet/toolvet/passes/unregistered"
)

func TestFixtures(t *testing.T) { checktest.Run(t, unregistered.Analyzer, "unregistered") }

package schematag_test

import (
	"testing"

	"github.com/toolvet/toolvet/passes/internal/checktest"
	"github.com/toolvet/toolvet/passes/schematag"
)

func TestFixtures(t *testing.T) { checktest.Run(t, schematag.Analyzer, "schematag") }

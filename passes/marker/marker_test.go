package marker_test

import (
	"testing"

	"github.com/toolvet/toolvet/passes/internal/checktest"
	"github.com/toolvet/toolvet/passes/marker"
)

func TestFixtures(t *testing.T) { checktest.Run(t, marker.Analyzer, "marker") }

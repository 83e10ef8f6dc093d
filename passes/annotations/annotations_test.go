package annotations_test

import (
	"testing"

	"github.com/toolvet/toolvet/passes/annotations"
	"github.com/toolvet/toolvet/passes/internal/checktest"
)

func TestFixtures(t *testing.T) { checktest.Run(t, annotations.Analyzer, "annotations") }

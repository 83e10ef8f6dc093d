package stdio_test

import (
	"testing"

	"github.com/toolvet/toolvet/passes/internal/checktest"
	"github.com/toolvet/toolvet/passes/stdio"
)

func TestFixtures(t *testing.T) { checktest.Run(t, stdio.Analyzer, "stdio") }

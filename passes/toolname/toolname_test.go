package toolname_test

import (
	"testing"

	"github.com/toolvet/toolvet/passes/internal/checktest"
	"github.com/toolvet/toolvet/passes/toolname"
)

func TestFixtures(t *testing.T) { checktest.Run(t, toolname.Analyzer, "toolname") }

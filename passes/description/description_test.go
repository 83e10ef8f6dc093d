package description_test

import (
	"testing"

	"github.com/toolvet/toolvet/passes/description"
	"github.com/toolvet/toolvet/passes/internal/checktest"
)

func TestFixtures(t *testing.T) { checktest.Run(t, description.Analyzer, "description") }

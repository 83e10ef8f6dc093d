package schemas_test

import (
	"testing"

	"github.com/toolvet/toolvet/passes/internal/checktest"
	"github.com/toolvet/toolvet/passes/schemas"
)

func TestFacts(t *testing.T) { checktest.Run(t, schemas.Analyzer, "facts") }

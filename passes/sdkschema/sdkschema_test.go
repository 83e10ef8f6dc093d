package sdkschema_test

import (
	"testing"

	"github.com/toolvet/toolvet/passes/internal/checktest"
	"github.com/toolvet/toolvet/passes/sdkschema"
)

func TestFixtures(t *testing.T) { checktest.Run(t, sdkschema.Analyzer, "sdkschema") }

package signature_test

import (
	"testing"

	"github.com/toolvet/toolvet/passes/internal/checktest"
	"github.com/toolvet/toolvet/passes/signature"
)

func TestFixtures(t *testing.T) { checktest.Run(t, signature.Analyzer, "signature") }

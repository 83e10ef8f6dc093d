package jsontype_test

import (
	"testing"

	"github.com/toolvet/toolvet/passes/internal/checktest"
	"github.com/toolvet/toolvet/passes/jsontype"
)

func TestFixtures(t *testing.T) { checktest.Run(t, jsontype.Analyzer, "jsontype") }

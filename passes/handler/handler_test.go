package handler_test

import (
	"testing"

	"github.com/toolvet/toolvet/passes/handler"
	"github.com/toolvet/toolvet/passes/internal/checktest"
)

func TestFixtures(t *testing.T) { checktest.Run(t, handler.Analyzer, "handler") }

package graph_test

import (
	"testing"

	"github.com/toolvet/toolvet/passes/graph"
	"github.com/toolvet/toolvet/passes/internal/checktest"
)

func TestFixtures(t *testing.T) { checktest.Run(t, graph.Analyzer, "graph") }

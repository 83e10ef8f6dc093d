//go:build unix

package e2e

import (
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

// TestSignals interrupts commands that wait on standard input.
func TestSignals(t *testing.T) {
	t.Parallel()
	for command, signal := range map[string]syscall.Signal{"diff - examples/tools.json": syscall.SIGINT, "export -from-vet": syscall.SIGTERM} {
		cmd := exec.CommandContext(t.Context(), toolvet, strings.Fields(command)...)
		stdin, _ := cmd.StdinPipe()
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		// This is more than a pipe holds, so it returns only once the command is reading.
		if _, err := stdin.Write([]byte(strings.Repeat(" ", 1<<20))); err != nil {
			t.Fatal(err)
		}
		_, _ = cmd.Process.Signal(signal), cmd.Wait()
		if status := cmd.ProcessState.ExitCode(); status != 130 {
			t.Errorf("%s: exit status %d", command, status)
		}
	}
}

//go:build unix

package live

import (
	"os/exec"
	"syscall"
)

// endWithChildren prepares a command, and returns a function that ends it with all that it has started, as "go run" starts the server.
func endWithChildren(cmd *exec.Cmd) func() {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return func() {
		if cmd.Process != nil {
			_ = cmd.Cancel() // it fails if all have ended already
		}
	}
}

//go:build !unix

package live

import "os/exec"

// endWithChildren returns a function that ends a command. Its own children see their input close.
func endWithChildren(cmd *exec.Cmd) func() {
	return func() {
		if cmd.Process != nil {
			_ = cmd.Process.Kill() // it fails if the command has ended already
		}
	}
}

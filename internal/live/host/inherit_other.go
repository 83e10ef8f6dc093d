//go:build !windows

package host

import (
	"fmt"
	"os"
	"os/exec"
)

// inherit hands a file to a command, with its number in an environment variable.
func inherit(cmd *exec.Cmd, variable string, file *os.File) error {
	const standardFiles = 3
	cmd.Env = append(cmd.Env, fmt.Sprint(variable, "=", standardFiles+len(cmd.ExtraFiles)))
	cmd.ExtraFiles = append(cmd.ExtraFiles, file)
	return nil
}

package host

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// inherit hands a file to a command, with its handle in an environment variable.
func inherit(cmd *exec.Cmd, variable string, file *os.File) error {
	handle := syscall.Handle(file.Fd())
	cmd.Env = append(cmd.Env, fmt.Sprint(variable, "=", uintptr(handle)))
	cmd.SysProcAttr = cmp.Or(cmd.SysProcAttr, new(syscall.SysProcAttr))
	cmd.SysProcAttr.AdditionalInheritedHandles = append(cmd.SysProcAttr.AdditionalInheritedHandles, handle)
	return syscall.SetHandleInformation(handle, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT)
}

//go:build unix

package atomicfile

import (
	"io/fs"
	"os"
	"syscall"
)

// takeIdentity gives a new file the owner of an old one, and reports whether it can then stand for that one.
func takeIdentity(file *os.File, old fs.FileInfo) bool {
	stat := old.Sys().(*syscall.Stat_t)
	return stat.Nlink == 1 && file.Chown(int(stat.Uid), int(stat.Gid)) == nil
}

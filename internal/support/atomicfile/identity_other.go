//go:build !unix

package atomicfile

import (
	"io/fs"
	"os"
)

func takeIdentity(*os.File, fs.FileInfo) bool { return true }

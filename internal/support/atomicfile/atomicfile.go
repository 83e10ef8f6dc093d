// Package atomicfile replaces files so that no reader ever sees half of one, and nothing else about them changes.
//
// The libraries for this either do not build on Windows, or replace links and change owners.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Write replaces the named file with data. It keeps the file's permissions and owner, writes
// through links, and refuses a file that is read-only. A stream such as /dev/stdout is appended to.
func Write(name string, data []byte) error {
	if err := write(name, data); err != nil {
		if cause, ok := errors.AsType[*fs.PathError](err); ok {
			err = cause.Err // its path may be that of the temporary file
		}
		return fmt.Errorf("cannot write %s: %w", name, err)
	}
	return nil
}

func write(name string, data []byte) error {
	target, err := followLinks(name)
	if err != nil {
		return err
	}
	old, err := os.Stat(target)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return replace(target, data, nil)
	case err != nil:
		return err
	case isDescriptor(target) || !old.Mode().IsRegular():
		return writeInPlace(target, data, os.O_APPEND)
	case old.Mode().Perm()&0o222 == 0:
		return errors.New("it is read-only")
	}
	if err := replace(target, data, old); !errors.Is(err, errNotReplaceable) {
		return err
	}
	return writeInPlace(target, data, os.O_TRUNC)
}

// followLinks returns the file that a name stands for, which need not exist.
func followLinks(name string) (string, error) {
	const maxLinks = 40
	for range maxLinks {
		dir, base := filepath.Split(name)
		dir, err := filepath.EvalSymlinks(dir + ".")
		if err != nil {
			return "", err
		}
		name = filepath.Join(dir, base)
		next, err := os.Readlink(name)
		if err != nil || isDescriptor(name) {
			return name, nil //nolint:nilerr // it is no link
		}
		name = next
		if !filepath.IsAbs(next) {
			name = dir + string(filepath.Separator) + next
		}
	}
	return "", errors.New("it is a loop of links")
}

// isDescriptor reports whether a name stands for a file that this process has open, which may be a log that the shell appends to.
func isDescriptor(name string) bool {
	dir := filepath.Dir(name)
	return dir == "/dev/fd" || strings.HasPrefix(dir, "/proc/") && filepath.Base(dir) == "fd"
}

// errNotReplaceable says that a new file could not stand for the old one: it has other names, or an owner that cannot be given.
var errNotReplaceable = errors.New("not replaceable")

// replace writes a temporary file, and renames it. If there is no old file, the umask decides the permissions.
func replace(name string, data []byte, old fs.FileInfo) error {
	temp, err := os.OpenFile(filepath.Join(filepath.Dir(name), ".toolvet-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if old != nil {
		err = errNotReplaceable
		if takeIdentity(temp, old) {
			err = temp.Chmod(old.Mode().Perm())
		}
	}
	if err == nil {
		_, err = temp.Write(data)
	}
	if closed := temp.Close(); err == nil {
		err = closed
	}
	if err == nil {
		err = os.Rename(temp.Name(), name)
	}
	if err != nil {
		_ = os.Remove(temp.Name()) // the first error is the one that matters
	}
	return err
}

func writeInPlace(name string, data []byte, mode int) error {
	file, err := os.OpenFile(name, os.O_WRONLY|mode, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

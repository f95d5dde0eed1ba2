// Package atomicfile replaces files so that a crash or a full disk leaves either
// the old content or the new, never part of one.
package atomicfile

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// Write replaces the file at path with what write produces. Only one writer may
// use a path at a time: the partial file has a fixed name, so that those left by
// crashes do not pile up.
func Write(path string, write func(io.Writer) error) error {
	partial := path + ".partial"
	file, err := os.Create(partial)
	if err == nil {
		buffered := bufio.NewWriter(file)
		if err = cmp.Or(write(buffered), buffered.Flush(), file.Sync(), file.Close()); err == nil {
			err = os.Rename(partial, path)
		}
		if err != nil {
			os.Remove(partial)
		}
	}
	// Errors from the system name the partial file, which the caller never asked for.
	if cause, ok := errors.AsType[syscall.Errno](err); ok {
		return &fs.PathError{Op: "write", Path: path, Err: cause}
	}
	return err
}

// WriteBytes replaces the file at path with content.
func WriteBytes(path string, content []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

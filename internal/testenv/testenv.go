// Package testenv holds every reason for which a test may be skipped. The real
// datasets may not be redistributed, so they live outside the repository.
package testenv

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Data returns the path of a file or folder under the data folder, which is
// $GESTALT_DATA or else ../shared/data beside the checkout. It skips the test
// if there is neither, and fails it if the folder lacks the path.
func Data(t testing.TB, path string) string {
	t.Helper()
	root := os.Getenv("GESTALT_DATA")
	if root == "" {
		_, here, _, _ := runtime.Caller(0)
		root = filepath.Join(filepath.Dir(here), "..", "..", "..", "shared", "data")
		if _, err := os.Stat(root); err != nil {
			t.Skipf("no data folder at %s; set GESTALT_DATA", root)
		}
	}
	full := filepath.Join(root, filepath.FromSlash(path))
	if _, err := os.Stat(full); err != nil {
		t.Fatal(err)
	}
	return full
}

// Long skips the test under -short.
func Long(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("too long for -short")
	}
}

// Path returns the path that an environment variable names, and skips the test if it is not set.
func Path(t testing.TB, variable string) string {
	t.Helper()
	path := os.Getenv(variable)
	if path == "" {
		t.Skipf("%s is not set", variable)
	}
	return path
}

// Needs skips the test if err says why this machine lacks some hardware.
func Needs(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Skip(err)
	}
}

package atomicfile_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/gestalt/gestalt/internal/atomicfile"
)

func TestAFileHoldsTheOldContentOrTheNew(t *testing.T) {
	folder, full := t.TempDir(), errors.New("the disk is full")
	path := filepath.Join(folder, "file")
	expect := func(err, wantErr error, want string) {
		t.Helper()
		content, _ := os.ReadFile(path)
		files, _ := os.ReadDir(folder)
		if !errors.Is(err, wantErr) || string(content) != want || len(files) != 1 {
			t.Errorf("error %v, content %.20q, files %v; want %v, %q and one file", err, content, files, wantErr, want)
		}
	}
	expect(atomicfile.WriteBytes(path, []byte("old")), nil, "old")
	expect(atomicfile.Write(path, func(w io.Writer) error {
		_, err := w.Write(make([]byte, 1<<16))
		return errors.Join(err, full)
	}), full, "old")
	expect(atomicfile.WriteBytes(filepath.Join(folder, "absent", "file"), nil), os.ErrNotExist, "old")

	if err := os.WriteFile(path+".partial", []byte("left by a crash"), 0o666); err != nil {
		t.Fatal(err)
	}
	expect(atomicfile.WriteBytes(path, []byte("new")), nil, "new")
}

func TestErrorsNameTheFileThatWasAskedFor(t *testing.T) {
	path := filepath.Join(t.TempDir(), "missing", "model")
	err := atomicfile.WriteBytes(path, nil)
	if failure, ok := errors.AsType[*os.PathError](err); !ok || failure.Path != path || !errors.Is(err, os.ErrNotExist) {
		t.Errorf("got %v, want that %s does not exist", err, path)
	}
}

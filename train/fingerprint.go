package train

import (
	"crypto/sha256"
	"fmt"
	"hash"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gestalt/gestalt/tensor"
	"github.com/gestalt/gestalt/train/runs"
)

// precisionOf asks a backend by experiment, with a number that each precision rounds its own way.
func precisionOf(b tensor.Backend) string {
	number := func(value float32) *tensor.Tensor { return tensor.FromFloats(b, []float32{value}, 1, 1) }
	product := number(0)
	b.MatMul(product, number(1+0x1p-9+0x1p-12), number(1), tensor.Epilogue{})
	return map[float32]string{1: "bf16", 1 + 0x1p-9: "tf32", 1 + 0x1p-9 + 0x1p-12: "fp32"}[product.Item()]
}

// hashedBytes is how much content a fingerprint reads, so that a million files do not delay a run.
const hashedBytes = 256 << 20

// A fingerprint sums up a data folder: every file's name and size, and the
// first [hashedBytes] of their contents. It leaves out what changes by itself:
// hidden files, thumbnails and run folders.
type fingerprint struct {
	hash  hash.Hash
	files int
	bytes int64

	buffer [32 << 10]byte // one for each small file would keep the collector busy
}

// fingerprintOf ignores the folder out, which is about to hold a run.
func fingerprintOf(data, out string) (string, error) {
	if data == "" {
		return "", nil
	}
	if _, err := os.Stat(data); err != nil {
		return "", err
	}
	run, _ := os.Stat(out) // it may not exist yet
	f := &fingerprint{hash: sha256.New()}
	err := f.add(data, "", []os.FileInfo{run})
	return fmt.Sprintf("%d files, %d bytes, hash %.6x", f.files, f.bytes, f.hash.Sum(nil)), err
}

// add follows symbolic links, but not into the closed folders, which would make a loop.
func (f *fingerprint) add(root, name string, closed []os.FileInfo) error {
	path := filepath.Join(root, name)
	info, err := os.Stat(path)
	if err != nil {
		return nil // a broken link, which the recipe reports if it needs the file
	}
	if info.Mode().IsRegular() {
		return f.addFile(path, name, info.Size())
	}
	if !info.IsDir() || slices.ContainsFunc(closed, func(other os.FileInfo) bool { return os.SameFile(info, other) }) {
		return nil
	}
	children, err := sortedNames(path)
	if err != nil || slices.Contains(children, runs.IdentityFile) {
		return err
	}
	closed = append(closed, info)
	for _, child := range children {
		if strings.HasPrefix(child, ".") || slices.Contains([]string{"thumbs.db", "desktop.ini", "__macosx"}, strings.ToLower(child)) {
			continue
		}
		if err := f.add(root, filepath.Join(name, child), closed); err != nil {
			return err
		}
	}
	return nil
}

// sortedNames takes less memory than [os.ReadDir].
func sortedNames(path string) ([]string, error) {
	folder, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	names, err := folder.Readdirnames(0)
	slices.Sort(names)
	return names, err
}

func (f *fingerprint) addFile(path, name string, size int64) error {
	fmt.Fprintf(f.hash, "%q %d\n", filepath.ToSlash(name), size)
	allowance := hashedBytes - f.bytes
	f.files, f.bytes = f.files+1, f.bytes+size
	if allowance <= 0 {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.CopyBuffer(f.hash, io.LimitReader(file, allowance), f.buffer[:])
	return err
}

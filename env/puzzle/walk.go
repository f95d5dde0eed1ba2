package puzzle

import (
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// namesPerRead is how much of a folder's listing is in memory at once.
const namesPerRead = 256

// visibleEntries streams a folder in the file system's order. It leaves out
// hidden names, among them the "._1.png" that macOS writes beside "1.png".
func visibleEntries(dir string) iter.Seq2[fs.DirEntry, error] {
	return func(yield func(fs.DirEntry, error) bool) {
		folder, err := os.Open(dir)
		if err == nil {
			defer folder.Close()
		}
		for err == nil {
			var batch []fs.DirEntry
			batch, err = folder.ReadDir(namesPerRead)
			for _, entry := range batch {
				if !strings.HasPrefix(entry.Name(), ".") && !yield(entry, nil) {
					return
				}
			}
		}
		if err != io.EOF {
			yield(nil, fileError(dir, err))
		}
	}
}

// sortedPaths returns, in natural order, the paths in a folder that keep accepts.
func sortedPaths(dir string, keep func(fs.DirEntry) bool) (paths []string, err error) {
	for entry, err := range visibleEntries(dir) {
		if err != nil {
			return nil, err
		}
		if keep(entry) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	slices.SortFunc(paths, CompareNames)
	return paths, nil
}

func picturesIn(dir string) ([]string, error) {
	return sortedPaths(dir, func(e fs.DirEntry) bool { return !e.IsDir() && hasExtension(e.Name(), ".png", ".jpg", ".jpeg") })
}

// folders yields root and every folder below it, parents first. It follows
// symbolic links, entering each folder once, and ends at the first error.
func folders(root string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		visited := map[string]bool{}
		for pending := []string{root}; len(pending) > 0; {
			dir := pending[0]
			pending = pending[1:]
			resolved, err := filepath.EvalSymlinks(absolute(dir))
			if err != nil {
				yield("", fileError(dir, err))
				return
			} else if visited[resolved] {
				continue
			}
			visited[resolved] = true
			if !yield(dir, nil) {
				return
			}
			below, err := sortedPaths(dir, func(e fs.DirEntry) bool { return leadsToFolder(dir, e) })
			if err != nil {
				yield("", err)
				return
			}
			pending = slices.Insert(pending, 0, below...)
		}
	}
}

func leadsToFolder(dir string, entry fs.DirEntry) bool {
	if entry.Type() != fs.ModeSymlink {
		return entry.IsDir()
	}
	info, err := os.Stat(filepath.Join(dir, entry.Name()))
	return err == nil && info.IsDir()
}

// folderName is the last element of a path, even of ".".
func folderName(dir string) string { return filepath.Base(absolute(dir)) }

// absolute falls back on the path as given, whose use then reports the cause.
func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return path
}

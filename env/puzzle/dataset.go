package puzzle

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Split is the part of a dataset that a file's name assigns it to.
type Split string

// The splits, spelt as in file names.
const (
	NoSplit    Split = ""
	Train      Split = "train"
	Validation Split = "val"
	Test       Split = "test"
)

// A File is one problem of a dataset, not yet read.
type File struct {
	Path string
	// Config is the name of the file's folder: a configuration of RAVEN or a
	// regime of PGM.
	Config string
	Split  Split
}

// List finds the npz files in and below a folder, in natural order of their
// paths. It follows symbolic links, entering each folder once. Finding no file
// is an error.
func List(dir string) ([]File, error) {
	found := listing{visited: map[string]bool{}}
	if err := found.add(dir); err != nil {
		return nil, err
	}
	if len(found.files) == 0 {
		return nil, fmt.Errorf("%s: no npz files in or below this folder", dir)
	}
	return found.files, nil
}

type listing struct {
	files   []File
	visited map[string]bool // by resolved path
}

func (l *listing) add(dir string) error {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return fileError(dir, err)
	}
	entries, err := visibleEntries(dir)
	if err != nil {
		return err
	}
	resolved, err := filepath.EvalSymlinks(absolute)
	if err != nil || l.visited[resolved] {
		return fileError(dir, err)
	}
	l.visited[resolved] = true
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if leadsToFolder(path, entry) {
			if err := l.add(path); err != nil {
				return err
			}
		} else if hasExtension(path, ".npz") {
			l.files = append(l.files, File{path, filepath.Base(absolute), splitOf(entry.Name())})
		}
	}
	return nil
}

func leadsToFolder(path string, entry fs.DirEntry) bool {
	if entry.Type() != fs.ModeSymlink {
		return entry.IsDir()
	}
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// splitOf reads names such as RAVEN_7_val.npz and PGM_neutral_train_12.npz.
func splitOf(name string) Split {
	words := strings.Split(strings.ToLower(strings.TrimSuffix(name, filepath.Ext(name))), "_")
	for _, split := range []Split{Train, Validation, Test} {
		if slices.Contains(words, string(split)) {
			return split
		}
	}
	return NoSplit
}

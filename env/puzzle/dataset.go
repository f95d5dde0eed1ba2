package puzzle

import (
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// A Split is the part of a dataset that a file's path, below the dataset's
// folder, assigns it to.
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
	// Config is the name of the file's folder: a configuration of RAVEN, a
	// regime of PGM or VAP, or a problem of SVRT.
	Config string
	Split  Split
}

// IsPGM reports whether the file is named as PGM's are.
func (f File) IsPGM() bool { return strings.HasPrefix(filepath.Base(f.Path), "PGM") }

// An Entry is one problem that [Task.Walk] found.
type Entry struct {
	// File names the problem. An SVRT episode has a description for its Path.
	File
	// Load reads the problem, with its answer if the dataset has one.
	// Goroutines may call it at once, and after the walk has moved on.
	Load func() (Problem, error)
}

// Walk yields the problems of the task in and below a folder, laid out as the
// datasets are distributed:
//
//   - RPM and Analogy: npz files. They come in the file system's order, and
//     memory does not grow with their number.
//   - OddOneOut: folders of strips with an [AnswersFile].
//   - SVRT: a folder for each problem, with pictures named sample_<class>_<n>
//     or in folders class_0 and class_1. Nine of each class make one episode.
//
// It follows symbolic links, entering each folder once. An error ends the walk,
// and finding nothing is one.
func (t Task) Walk(root string) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		found := false
		for dir, err := range folders(root) {
			if err != nil {
				yield(Entry{}, err)
				return
			}
			for entry, err := range t.entriesIn(root, dir) {
				if found = true; !yield(entry, err) || err != nil {
					return
				}
			}
		}
		if !found {
			yield(Entry{}, NoneError{root, t})
		}
	}
}

// A NoneError says that [Task.Walk] found no problems.
type NoneError struct {
	Root string
	Task Task
}

func (e NoneError) Error() string {
	return fmt.Sprintf("%s: no %s in or below this folder", e.Root, tasks[e.Task].files)
}

func (t Task) entriesIn(root, dir string) iter.Seq2[Entry, error] {
	switch t {
	case OddOneOut:
		return inTurn(strips(dir))
	case SVRT:
		return inTurn(episodes(dir))
	}
	return func(yield func(Entry, error) bool) {
		config := folderName(dir)
		inside, _ := filepath.Rel(root, dir) // cannot fail: dir was joined to root
		for entry, err := range visibleEntries(dir) {
			if err != nil {
				yield(Entry{}, err)
			} else if hasExtension(entry.Name(), ".npz") && !leadsToFolder(dir, entry) {
				path := filepath.Join(dir, entry.Name())
				file := File{path, config, splitOf(filepath.Join(inside, entry.Name()))}
				if !yield(Entry{file, func() (Problem, error) { return t.Read(path) }}, nil) {
					return
				}
			}
		}
	}
}

// inTurn yields the error if there is one, or else the entries.
func inTurn(entries []Entry, err error) iter.Seq2[Entry, error] {
	if err != nil {
		entries = []Entry{{}}
	}
	return func(yield func(Entry, error) bool) {
		for _, entry := range entries {
			if !yield(entry, err) {
				return
			}
		}
	}
}

// List returns the npz files that [Task.Walk] finds, in natural order of their
// paths. It suits a caller that must shuffle them, and holds every name.
func List(dir string) (files []File, err error) {
	for entry, err := range RPM.Walk(dir) {
		if err != nil {
			return nil, err
		}
		files = append(files, entry.File)
	}
	slices.SortFunc(files, func(a, b File) int { return CompareNames(a.Path, b.Path) })
	return files, nil
}

// splitWords are the words that name a split.
var splitWords = map[string]Split{
	"train": Train, "training": Train,
	"val": Validation, "valid": Validation, "validation": Validation,
	"test": Test, "testing": Test,
}

// splitOf reads paths such as RAVEN_7_val.npz, PGM_neutral_train_12.npz and
// test/center_single/7.npz. The last word that names a split decides.
func splitOf(path string) Split {
	words := strings.FieldsFunc(strings.ToLower(path), func(r rune) bool { return !unicode.IsLetter(r) })
	for _, word := range slices.Backward(words) {
		if split, ok := splitWords[word]; ok {
			return split
		}
	}
	return NoSplit
}

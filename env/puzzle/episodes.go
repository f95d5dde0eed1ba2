package puzzle

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// episodePictures is how many pictures of its own class an episode takes.
const episodePictures = SVRTContext + 1

// episodes returns the episodes of a folder, if it holds one SVRT problem. No
// picture is in two of them. They alternate between the classes, and the right
// candidate changes places at half that rate, so that neither predicts the other.
func episodes(dir string) ([]Entry, error) {
	classes, err := svrtClasses(dir)
	if err != nil || len(classes[0])+len(classes[1]) == 0 {
		return nil, err
	}
	entries := make([]Entry, min(len(classes[0]), len(classes[1]))/episodePictures)
	if len(entries) == 0 {
		return nil, fmt.Errorf("%s: has %d pictures of class 0 and %d of class 1; an episode needs %d of each",
			dir, len(classes[0]), len(classes[1]), episodePictures)
	}
	for i := range entries {
		class, answer, first := i%2, i/2%2, i*episodePictures
		own := slices.Clone(classes[class][first:][:episodePictures])
		paths := slices.Insert(own, episodePictures-answer, classes[1-class][first])
		entries[i] = Entry{File{Path: fmt.Sprintf("%s episode %d", dir, i), Config: folderName(dir)},
			func() (Problem, error) { return SVRT.readPictures(paths, answer) }}
	}
	return entries, nil
}

// svrtClasses lists the pictures of each class, which are either named
// sample_<class>_<n> or kept in folders named class_<class>.
func svrtClasses(dir string) (classes [2][]string, err error) {
	loose, err := picturesIn(dir)
	if err != nil {
		return classes, err
	}
	for class := range classes {
		folder := filepath.Join(dir, fmt.Sprint("class_", class))
		if _, missing := os.Stat(folder); missing == nil {
			if classes[class], err = picturesIn(folder); err != nil {
				return classes, err
			}
		}
		for _, path := range loose {
			if strings.HasPrefix(filepath.Base(path), fmt.Sprintf("sample_%d_", class)) {
				classes[class] = append(classes[class], path)
			}
		}
	}
	return classes, nil
}

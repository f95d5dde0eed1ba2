package puzzle

import (
	"fmt"
	"image"
	"path/filepath"
	"strings"
)

func (t Task) readFolder(dir string) (Problem, error) {
	paths, err := picturesIn(dir)
	if err != nil {
		return Problem{}, err
	}
	if len(paths) == 0 {
		return Problem{}, fmt.Errorf("%s: holds no PNG or JPEG panels; a folder is one puzzle, so for a dataset name its files", dir)
	} else if !t.holds(len(paths)) {
		return Problem{}, fmt.Errorf("%s: found %d PNG or JPEG panels, want %s", dir, len(paths), t.layout())
	}
	return t.readPictures(contextFirst(paths), NoAnswer)
}

// contextFirst moves pictures with "context" in their names to the front, since
// "answer", "candidate" and "choice" would all sort before them.
func contextFirst(paths []string) []string {
	var context, others []string
	for _, path := range paths {
		if strings.Contains(strings.ToLower(filepath.Base(path)), "context") {
			context = append(context, path)
		} else {
			others = append(others, path)
		}
	}
	return append(context, others...)
}

func (t Task) readPictures(paths []string, answer int) (_ Problem, err error) {
	panels := make([]*image.Gray, len(paths))
	for i, path := range paths {
		if panels[i], err = readPicture(path); err != nil {
			return Problem{}, fileError(path, err)
		}
	}
	return t.problem(panels, answer), nil
}

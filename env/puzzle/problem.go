// Package puzzle holds visual reasoning problems as grey panels, and reads and
// writes them: the files of RAVEN, PGM, VAP, G1-set and SVRT, and plain folders
// of pictures.
//
// [Task.Read] loads one problem, and [Task.Walk] streams a dataset.
package puzzle

import (
	"errors"
	"fmt"
	"image"
	"io/fs"
	"os"
	"slices"
)

// A Problem asks for one of its candidates.
type Problem struct {
	// Task says what is asked. The zero Task is a Raven's matrix.
	Task Task
	// Context holds the given panels in reading order.
	Context    []*image.Gray
	Candidates []*image.Gray
	// Answer is the index of the right candidate, or NoAnswer.
	Answer int
}

// NoAnswer is the Answer of a problem that came without a label.
const NoAnswer = -1

// Readers refuse input beyond these limits before they allocate for it.
const (
	MaxPanelPixels = 1 << 24 // in one picture file
	MaxArrayBytes  = 1 << 27 // in one array of an npz file, uncompressed
)

// Panels returns the context followed by the candidates.
func (p Problem) Panels() []*image.Gray {
	return slices.Concat(p.Context, p.Candidates)
}

// Read loads a Raven's matrix, as [Task.Read] does for [RPM].
func Read(path string) (Problem, error) { return RPM.Read(path) }

// Read loads a problem of the task from a folder of PNG or JPEG pictures, whose
// names sort as the context and then the candidates (any with the word "context"
// come first), or from one file: an npz for RPM and Analogy, a strip of square
// figures for OddOneOut.
//
// An error is one line that names the file and the cause. A file of another
// task is an error.
func (t Task) Read(path string) (p Problem, err error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
	case info.IsDir():
		return t.readFolder(path)
	case t == OddOneOut:
		p, err = readStrip(path)
	case t == SVRT:
		err = fmt.Errorf("not a folder of pictures: want %s", t.layout())
	default:
		p, err = t.readNPZ(path)
	}
	return p, fileError(path, err)
}

// problem divides panels into context and candidates.
func (t Task) problem(panels []*image.Gray, answer int) Problem {
	context := tasks[t].context
	return Problem{t, slices.Clip(panels[:context]), panels[context:], answer}
}

// A Drawable is a generator's description of one panel.
type Drawable interface{ Image() *image.Gray }

// Images draws each panel.
func Images[Panel Drawable](panels []Panel) []*image.Gray {
	drawn := make([]*image.Gray, len(panels))
	for i, panel := range panels {
		drawn[i] = panel.Image()
	}
	return drawn
}

// commonSize returns the size that all the panels have.
func commonSize(panels []*image.Gray) (image.Point, error) {
	size := panels[0].Rect.Size()
	for i, panel := range panels {
		if panel.Rect.Size() != size {
			return size, fmt.Errorf("panel %d has size %v, but panel 0 has %v", i, panel.Rect.Size(), size)
		}
	}
	return size, nil
}

// fileError names a file exactly once in err, which may be nil.
func fileError(path string, err error) error {
	if err == nil {
		return nil
	}
	if named, ok := errors.AsType[*fs.PathError](err); ok {
		path, err = named.Path, named.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}

// row returns the pixels of a panel's y-th row, counting from its top.
func row(panel *image.Gray, y int) []uint8 {
	return panel.Pix[y*panel.Stride:][:panel.Rect.Dx()]
}

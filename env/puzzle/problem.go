// Package puzzle holds visual reasoning problems as grey panels, and reads and
// writes them: the npz files of RAVEN and PGM, and plain folders of pictures.
package puzzle

import (
	"errors"
	"fmt"
	"image"
	"io/fs"
	"os"
	"slices"
)

// A Problem asks which of its candidates belongs with its context.
type Problem struct {
	// Context holds the given panels in reading order: for a Raven's matrix,
	// the first eight of a 3×3 grid.
	Context    []*image.Gray
	Candidates []*image.Gray
	// Answer is the index of the right candidate, or NoAnswer.
	Answer int
}

// NoAnswer is the Answer of a problem that came without a label.
const NoAnswer = -1

// The panel counts of a Raven's matrix.
const (
	MatrixContext    = 8
	MatrixCandidates = 8
	matrixPanels     = MatrixContext + MatrixCandidates
)

// Readers refuse input beyond these limits before they allocate for it.
const (
	MaxPanelPixels = 1 << 24 // in one picture file
	MaxArrayBytes  = 1 << 27 // in one array of an npz file, uncompressed
)

// Panels returns the context followed by the candidates.
func (p Problem) Panels() []*image.Gray {
	return slices.Concat(p.Context, p.Candidates)
}

// Read loads a Raven's matrix from an npz file, or from a folder of 16 PNG or
// JPEG pictures whose names sort as the eight context panels and then the
// eight candidates. An error is one line that names the file and the cause.
func Read(path string) (Problem, error) {
	info, err := os.Stat(path)
	if err != nil {
		return Problem{}, fileError(path, err)
	}
	if info.IsDir() {
		return readFolder(path)
	}
	p, err := readNPZ(path)
	return p, fileError(path, err)
}

func newMatrix(panels []*image.Gray, answer int) Problem {
	return Problem{slices.Clip(panels[:MatrixContext]), panels[MatrixContext:], answer}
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

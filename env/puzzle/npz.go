package puzzle

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"
)

const (
	imageMember  = "image.npy"
	targetMember = "target.npy"
)

var errNoMember = errors.New("not in the archive")

func (t Task) readNPZ(path string) (Problem, error) {
	archive, err := zip.OpenReader(path)
	if errors.Is(err, zip.ErrFormat) {
		return Problem{}, errors.New("not an npz file, or a truncated one")
	} else if err != nil {
		return Problem{}, err
	}
	defer archive.Close()
	return t.readArchive(&archive.Reader)
}

func (t Task) readArchive(archive *zip.Reader) (Problem, error) {
	task, panels, err := readPanels(archive, t)
	if err != nil {
		return Problem{}, fmt.Errorf("%s: %w", imageMember, err)
	}
	if err := task.Require(t); err != nil {
		return Problem{}, err
	}
	answer, err := readAnswer(archive, tasks[t].most)
	if err != nil {
		return Problem{}, fmt.Errorf("%s: %w", targetMember, err)
	}
	return t.problem(panels, answer), nil
}

// readPanels returns the panels and the task that has so many.
func readPanels(archive *zip.Reader, want Task) (Task, []*image.Gray, error) {
	a, err := readArray(archive, imageMember)
	if err != nil {
		return want, nil, err
	}
	if i := slices.Index(a.shape, 1); len(a.shape) == 4 && i >= 0 { // an axis of one channel, or a batch of one
		a.shape = slices.Delete(a.shape, i, i+1)
	}
	if len(a.shape) == 3 && a.len() > 0 {
		// PGM declares (160, 160, 16) but lays its bytes out as (16, 160, 160), and VAP likewise.
		for _, shape := range [][]int{a.shape, {a.shape[2], a.shape[0], a.shape[1]}} {
			for _, task := range []Task{RPM, Analogy} {
				if task.holds(shape[0]) {
					panels, err := a.panels(shape[0], shape[1], shape[2])
					return task, panels, err
				}
			}
		}
	}
	return want, nil, fmt.Errorf("shape is %v, want %d grey panels as (panels, height, width)", a.shape, tasks[want].context+tasks[want].most)
}

func (a array) panels(count, height, width int) (panels []*image.Gray, err error) {
	greys, err := a.greys()
	if err != nil {
		return nil, err
	}
	if a.shape[0] != count && interleaved(greys, count) {
		return nil, fmt.Errorf("shape is %v, with the panels interleaved; save image.transpose(2, 0, 1)", a.shape)
	}
	for pix := range slices.Chunk(greys, height*width) {
		panels = append(panels, &image.Gray{Pix: pix, Stride: width, Rect: image.Rect(0, 0, width, height)})
	}
	return panels, nil
}

// interleaved tells an array whose last axis really counts its panels from one
// that only says so, as PGM's do. Neighbouring pixels are alike, and in the
// first kind they lie count bytes apart.
func interleaved(greys []uint8, count int) bool {
	var near, far int
	for i := count; i < len(greys); i++ {
		step, leap := int(greys[i])-int(greys[i-1]), int(greys[i])-int(greys[i-count])
		near, far = near+step*step, far+leap*leap
	}
	return float64(far) < 0.9*float64(near) // the margin lets noise, which has no neighbours, pass
}

func readAnswer(archive *zip.Reader, candidates int) (int, error) {
	a, err := readArray(archive, targetMember)
	if errors.Is(err, errNoMember) {
		return NoAnswer, nil
	} else if err != nil {
		return 0, err
	}
	if a.len() != 1 {
		return 0, fmt.Errorf("shape is %v, want one number", a.shape)
	}
	answer := a.at(0)
	if answer != math.Trunc(answer) || answer < NoAnswer || answer >= float64(candidates) {
		return 0, fmt.Errorf("%v is not a candidate from 0 to %d", answer, candidates-1)
	}
	return int(answer), nil
}

func readArray(archive *zip.Reader, name string) (array, error) {
	i := slices.IndexFunc(archive.File, func(f *zip.File) bool { return f.Name == name })
	if i < 0 {
		var names []string
		for _, f := range archive.File {
			names = append(names, f.Name)
		}
		return array{}, fmt.Errorf("%w, which has %.100s", errNoMember, cmp.Or(strings.Join(names, ", "), "nothing"))
	}
	size := archive.File[i].UncompressedSize64
	if size > MaxArrayBytes {
		return array{}, fmt.Errorf("%d bytes is over the limit of %d", size, MaxArrayBytes)
	}
	member, err := archive.File[i].Open()
	if err != nil {
		return array{}, err
	}
	defer member.Close()
	// Reading to the end verifies the checksum; the spare room avoids a regrowth.
	contents := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	if _, err := contents.ReadFrom(member); err != nil {
		return array{}, err
	}
	return parseNPY(contents.Bytes())
}

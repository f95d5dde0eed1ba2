package puzzle

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"slices"
)

const (
	imageMember  = "image.npy"
	targetMember = "target.npy"
)

var errNoMember = errors.New("not in the archive")

func readNPZ(path string) (Problem, error) {
	archive, err := zip.OpenReader(path)
	if errors.Is(err, zip.ErrFormat) {
		return Problem{}, errors.New("not an npz file, or a truncated one")
	} else if err != nil {
		return Problem{}, err
	}
	defer archive.Close()
	panels, err := readPanels(&archive.Reader)
	if err != nil {
		return Problem{}, fmt.Errorf("%s: %w", imageMember, err)
	}
	answer, err := readAnswer(&archive.Reader)
	if err != nil {
		return Problem{}, fmt.Errorf("%s: %w", targetMember, err)
	}
	return newMatrix(panels, answer), nil
}

func readPanels(archive *zip.Reader) ([]*image.Gray, error) {
	a, err := readArray(archive, imageMember)
	if err != nil {
		return nil, err
	}
	shape := a.shape
	if len(shape) == 3 && shape[0] != matrixPanels {
		// PGM declares (160, 160, 16) but lays its bytes out as (16, 160, 160).
		shape = []int{shape[2], shape[0], shape[1]}
	}
	if len(shape) != 3 || shape[0] != matrixPanels || a.len() == 0 {
		return nil, fmt.Errorf("shape is %v, want %d grey panels", a.shape, matrixPanels)
	}
	greys, err := a.greys()
	if err != nil {
		return nil, err
	}
	height, width := shape[1], shape[2]
	panels := make([]*image.Gray, 0, matrixPanels)
	for pix := range slices.Chunk(greys, height*width) {
		panels = append(panels, &image.Gray{Pix: pix, Stride: width, Rect: image.Rect(0, 0, width, height)})
	}
	return panels, nil
}

func readAnswer(archive *zip.Reader) (int, error) {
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
	if answer != math.Trunc(answer) || answer < NoAnswer || answer >= MatrixCandidates {
		return 0, fmt.Errorf("%v is not a candidate from 0 to %d", answer, MatrixCandidates-1)
	}
	return int(answer), nil
}

func readArray(archive *zip.Reader, name string) (array, error) {
	i := slices.IndexFunc(archive.File, func(f *zip.File) bool { return f.Name == name })
	if i < 0 {
		return array{}, errNoMember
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

// WriteNPZ writes the problem as a deflated npz file with RAVEN's keys "image"
// and, if there is an answer, "target". The panels must all have one size.
func (p Problem) WriteNPZ(w io.Writer) error {
	panels := p.Panels()
	size := panels[0].Rect.Size()
	pixels := make([]byte, 0, len(panels)*size.X*size.Y)
	for i, panel := range panels {
		if panel.Rect.Size() != size {
			return fmt.Errorf("panel %d has size %v, but panel 0 has %v", i, panel.Rect.Size(), size)
		}
		for y := range size.Y {
			pixels = append(pixels, row(panel, y)...)
		}
	}
	archive := zip.NewWriter(w)
	err := writeArray(archive, imageMember, array{'u', 1, []int{len(panels), size.Y, size.X}, pixels})
	if err == nil && p.Answer != NoAnswer {
		err = writeArray(archive, targetMember, array{'i', 8, nil, binary.LittleEndian.AppendUint64(nil, uint64(p.Answer))})
	}
	if err != nil {
		return err
	}
	return archive.Close()
}

func writeArray(archive *zip.Writer, name string, a array) error {
	member, err := archive.Create(name)
	if err != nil {
		return err
	}
	return a.writeTo(member)
}

package puzzle

import (
	"archive/zip"
	"encoding/binary"
	"fmt"
	"io"
)

// WriteNPZ writes a matrix or an analogy as a deflated npz file with the keys
// "image" and, if there is an answer, "target". The panels must all have one size.
func (p Problem) WriteNPZ(w io.Writer) error { return NPZ{}.Write(w, p) }

// NPZ holds what sets one dataset's files apart from another's.
type NPZ struct {
	// CountLast declares the shape of "image" as (height, width, panels) without
	// moving its bytes, as PGM and VAP do.
	CountLast   bool
	Annotations []Annotation
}

// Write is like [Problem.WriteNPZ], in this form.
func (form NPZ) Write(w io.Writer, p Problem) error {
	if p.Task != RPM && p.Task != Analogy {
		return fmt.Errorf("%s has no npz form", tasks[p.Task].noun)
	}
	panels := p.Panels()
	size, err := commonSize(panels)
	if err != nil {
		return err
	}
	pixels := make([]byte, 0, len(panels)*size.X*size.Y)
	for _, panel := range panels {
		for y := range size.Y {
			pixels = append(pixels, row(panel, y)...)
		}
	}
	shape := []int{len(panels), size.Y, size.X}
	if form.CountLast {
		shape = []int{size.Y, size.X, len(panels)}
	}
	members := []Annotation{Flags("image", pixels, shape...)}
	if p.Answer != NoAnswer {
		members = append(members, Annotation{"target", array{'i', 8, nil, binary.LittleEndian.AppendUint64(nil, uint64(p.Answer))}})
	}
	archive := zip.NewWriter(w)
	for _, member := range append(members, form.Annotations...) {
		file, err := archive.Create(member.name + ".npy")
		if err != nil {
			return err
		}
		if err := member.writeTo(file); err != nil {
			return err
		}
	}
	return archive.Close()
}

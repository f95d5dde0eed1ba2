package puzzle

import (
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
)

// readStrip cuts a picture into the square figures of an odd-one-out problem.
func readStrip(path string) (Problem, error) {
	strip, err := readPicture(path)
	if err != nil {
		return Problem{}, err
	}
	width, side := strip.Rect.Dx(), strip.Rect.Dy()
	if width%side != 0 || !OddOneOut.holds(width/side) {
		return Problem{}, fmt.Errorf("%d×%d is not a row of squares: want %s", width, side, OddOneOut.layout())
	}
	figures := make([]*image.Gray, width/side)
	for i := range figures {
		figures[i] = image.NewGray(image.Rect(0, 0, side, side))
		for y := range side {
			copy(row(figures[i], y), row(strip, y)[i*side:])
		}
	}
	return OddOneOut.problem(figures, NoAnswer), nil
}

// WriteStrip writes the panels side by side as a PNG like those of G1-set, in
// which white is transparent. They must all have one size.
func (p Problem) WriteStrip(w io.Writer) error {
	panels := p.Panels()
	size, err := commonSize(panels)
	if err != nil {
		return err
	}
	strip := image.NewNRGBA(image.Rect(0, 0, len(panels)*size.X, size.Y))
	for i, panel := range panels {
		for y := range size.Y {
			for x, grey := range row(panel, y) {
				strip.SetNRGBA(i*size.X+x, y, color.NRGBA{grey, grey, grey, 255 * min(^grey, 1)})
			}
		}
	}
	return png.Encode(w, strip)
}

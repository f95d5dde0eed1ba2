package sketch

import (
	"bytes"
	"image"
	"math"

	"github.com/gestalt/gestalt/env"
)

// Paper returns a white square panel.
func Paper(side int) *image.Gray {
	return &image.Gray{Pix: bytes.Repeat([]byte{255}, side*side), Stride: side, Rect: image.Rect(0, 0, side, side)}
}

// Paint fills the outline with a grey and strokes it in black.
func (o Outline) Paint(panel *image.Gray, grey uint8, strokeWidth float64) {
	// The stroke covers the edge, so the fill needs no antialiasing.
	box := o.Bounds(0).Intersect(panel.Rect)
	var room [8]float64
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for xs := o.crossings(room[:0], float64(y)); len(xs) > 0; xs = xs[2:] {
			for x := max(box.Min.X, int(math.Ceil(xs[0]))); x < box.Max.X && float64(x) < xs[1]; x++ {
				panel.Pix[panel.PixOffset(x, y)] = grey
			}
		}
	}
	o.Stroke(panel, 0, strokeWidth)
}

// Stroke draws the outline as an antialiased line with round joints. An outline
// of two points is a straight line.
func (o Outline) Stroke(panel *image.Gray, grey uint8, width float64) {
	reach := (width + 1) / 2
	// Edges meet in a mask, or the pixels that they share would be blended twice.
	mask := image.NewAlpha(o.Bounds(reach).Intersect(panel.Rect))
	from := o[len(o)-1]
	for _, to := range o {
		coverEdge(mask, from, to, reach)
		from = to
	}
	for y := mask.Rect.Min.Y; y < mask.Rect.Max.Y; y++ {
		row := panel.Pix[panel.PixOffset(mask.Rect.Min.X, y):]
		for x, cover := range mask.Pix[mask.PixOffset(mask.Rect.Min.X, y):][:mask.Stride] {
			if cover != 0 {
				row[x] = uint8((int(row[x])*int(^cover) + int(grey)*int(cover) + 127) / 255)
			}
		}
	}
}

// coverEdge raises each pixel of the mask to how far within reach of the edge it is.
func coverEdge(mask *image.Alpha, from, to env.Point, reach float64) {
	along := to.Sub(from)
	squaredLength := along.Dot(along)
	if squaredLength == 0 {
		return
	}
	box, inverse := Outline{from, to}.Bounds(reach).Intersect(mask.Rect), along.Mul(1/squaredLength)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		left, right := box.Min.X, box.Max.X
		if math.Abs(along.Y) > 1 { // a slanted edge is near only a short run of each row
			middle := from.X + (float64(y)-from.Y)*along.X/along.Y
			half := reach * math.Sqrt(squaredLength) / math.Abs(along.Y)
			left, right = max(left, int(middle-half)), min(right, int(middle+half)+1)
		}
		for x := left; x < right; x++ {
			offset := env.Point{X: float64(x), Y: float64(y)}.Sub(from)
			offset = offset.Sub(along.Mul(min(max(offset.Dot(inverse), 0), 1)))
			if depth := reach - math.Sqrt(offset.Dot(offset)); depth > 0 {
				cover := &mask.Pix[mask.PixOffset(x, y)]
				*cover = max(*cover, uint8(255*min(depth, 1)))
			}
		}
	}
}

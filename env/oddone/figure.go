package oddone

import (
	"image"
	"slices"

	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/env/internal/sketch"
)

// A Shape is the outline of a figure.
type Shape uint8

// The shapes.
const (
	Circle Shape = iota
	Square
	Triangle
	RightTriangle
	ScaleneTriangle
	Rhombus
	Parallelogram
	Trapezoid
	Star
	Tee
	Heart
	Club
	Spade
	// NumShapes counts them.
	NumShapes
)

// The number of levels of a figure's size and shade.
const (
	NumSizes  = 3
	NumShades = 5
)

// PanelSize is the side of a figure's panel, in pixels.
const PanelSize = 100

// A Figure is one shape in the middle of a panel.
type Figure struct {
	Shape Shape
	Size  int // 25, 50 or 75 pixels across
	Shade int // white to black
	Angle int // in degrees clockwise, from 0 to 359
}

var greys = [NumShades]uint8{255, 191, 127, 63, 0}

// Image draws the figure.
func (f Figure) Image() *image.Gray {
	const strokeWidth, middle = 2, (PanelSize - 1) / 2.0
	radius := (25*float64(f.Size+1) - strokeWidth) / 2
	panel := sketch.Paper(PanelSize)
	outlines[f.Shape].Moved(radius, float64(f.Angle), env.Point{X: middle, Y: middle}).Paint(panel, greys[f.Shade], strokeWidth)
	return panel
}

// outlines holds each shape upright, within the square from -1 to 1.
var outlines = [NumShapes]sketch.Outline{
	Circle:          sketch.Circle(),
	Square:          symmetric(path(-1, -1, -1, 1)),
	Triangle:        path(0, -1, -1, .75, 1, .75),
	RightTriangle:   path(0, -.5, -1, .5, 1, .5),
	ScaleneTriangle: path(-.65, -1, -.65, 1, .65, 1),
	Rhombus:         path(0, -.62, -1, 0, 0, .62, 1, 0),
	Parallelogram:   path(-.5, -.45, -1, .45, .5, .45, 1, -.45),
	Trapezoid:       symmetric(path(-.6, -.42, -1, .42)),
	Star:            sketch.Star().Moved(1.05, 0, env.Point{}),
	Tee:             symmetric(path(-1, -1, -1, -.33, -.33, -.33, -.33, 1)),
	Heart:           symmetric(arc(-.38, -.3, .48, 322, 135), path(0, .8)),
	Club:            symmetric(arc(0, -.52, .48, 270, 160), arc(-.5, .12, .48, 275, 15), stem),
	Spade:           symmetric(path(0, -1, -.22, -.62), arc(-.41, .08, .43, 232, 25), stem),
}

var stem = path(-.04, .45, -.12, .66, -.32, .85, -.66, 1)

// path pairs up coordinates.
func path(xy ...float64) (points sketch.Outline) {
	for pair := range slices.Chunk(xy, 2) {
		points = append(points, env.Point{X: pair[0], Y: pair[1]})
	}
	return points
}

// arc runs round a centre from one angle to another.
func arc(x, y, radius, from, to float64) (points sketch.Outline) {
	const steps = 12
	for i := range steps + 1 {
		points = append(points, env.Point{X: x, Y: y}.Add(sketch.Polar(radius, from+(to-from)*float64(i)/steps)))
	}
	return points
}

// symmetric completes a shape from its left half, given from the top down.
func symmetric(parts ...sketch.Outline) sketch.Outline {
	left := slices.Concat(parts...)
	right := left.Mirrored()
	slices.Reverse(right)
	return append(left, right...)
}

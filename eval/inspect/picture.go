package inspect

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"

	"github.com/gestalt/gestalt/internal/finite"
	"github.com/gestalt/gestalt/tensor"
)

const (
	pictureSide = 1024 // that small arrays are enlarged toward
	maxScale    = 32   // pixels for one value
	leastSide   = 24   // so that a single row can be seen
	gap         = 2    // between tiles
	// fullColour is the quantile of the magnitudes that gets the deepest colour. At 1,
	// a few outliers would leave most gradients white.
	fullColour = 0.995
)

var (
	backdrop = color.Gray{Y: 170}
	positive = [3]float64{178, 24, 43}
	negative = [3]float64{33, 102, 172}
)

// Picture draws the array as a grid of tiles: red for positive, blue for
// negative, white for zero and black for NaN or infinity.
//
// Feature maps have a row of tiles for each image and a column for each channel,
// filters a row for each input and a column for each output, and attention a row
// for each sequence and a column for each head. Otherwise a tile is the last two axes.
// A single row of many tiles is wrapped.
func (a Array) Picture() image.Image {
	g := a.grid()
	scale := min(max(1, pictureSide/max(g.columns*g.width, g.rows*g.height)), maxScale)
	scaleX, scaleY := max(scale, leastSide/(g.columns*g.width)), max(scale, leastSide/(g.rows*g.height))
	step := image.Pt(g.width*scaleX+gap, g.height*scaleY+gap)
	picture := image.NewRGBA(image.Rect(0, 0, g.columns*step.X+gap, g.rows*step.Y+gap))
	draw.Draw(picture, picture.Rect, image.NewUniform(backdrop), image.Point{}, draw.Src)

	limit := a.limit()
	for i, v := range a.Values {
		tile, y, x := g.place(i)
		left, top, c := gap+tile%g.columns*step.X+x*scaleX, gap+tile/g.columns*step.Y+y*scaleY, colour(v, limit)
		for pixel := range scaleX * scaleY {
			picture.SetRGBA(left+pixel%scaleX, top+pixel/scaleX, c)
		}
	}
	return picture
}

// A grid views an array as [before, height, width, after], with a tile for each
// of the before·after planes.
type grid struct {
	height, width, after int
	rows, columns        int
}

func (a Array) grid() grid {
	shape := a.Shape
	for len(shape) < 2 || len(shape) == 3 && shape[1] == 1 { // tiles of one row read better as one tile
		shape = tensor.Shape{shape[:max(0, len(shape)-2)].Size(), shape[max(0, len(shape)-1):].Size()}
	}
	first := len(shape) - 2 // the axis of a tile's rows
	if len(shape) == 4 && a.kind == imageOrRows && shape[1] == shape[2] {
		first = 1
	} else if len(shape) == 4 && a.kind == filterOrRows && shape[0] > 1 {
		first = 0
	}
	others := slices.Concat(tensor.Shape{1}, shape[:first], shape[first+2:])
	g := grid{height: max(1, shape[first]), width: max(1, shape[first+1]), after: shape[first+2:].Size(), columns: max(1, others[len(others)-1])}
	tiles := max(1, others.Size())
	if tiles == g.columns {
		square := math.Sqrt(float64(tiles*g.height) / float64(g.width))
		g.columns = min(tiles, 1<<int(math.Ceil(math.Log2(max(1, square))))) // a power of two, as most counts are
	}
	g.rows = (tiles + g.columns - 1) / g.columns
	return g
}

// place says where element i is drawn.
func (g grid) place(i int) (tile, y, x int) {
	before, pixel := i/g.after/(g.height*g.width), i/g.after%(g.height*g.width)
	return before*g.after + i%g.after, pixel / g.width, pixel % g.width
}

// limit is the magnitude that gets the deepest colour.
func (a Array) limit() float32 {
	magnitudes := slices.DeleteFunc(a.finiteValues(), func(v float32) bool { return v == 0 })
	if len(magnitudes) == 0 {
		return 1
	}
	for i, v := range magnitudes {
		magnitudes[i] = max(v, -v)
	}
	slices.Sort(magnitudes)
	return magnitudes[int(fullColour*float64(len(magnitudes)))]
}

func colour(v, limit float32) color.RGBA {
	if !finite.Is(v) {
		return color.RGBA{A: 255}
	}
	deepest, depth := positive, min(1, math.Abs(float64(v/limit)))
	if v < 0 {
		deepest = negative
	}
	mix := func(channel int) uint8 { return uint8(math.Round(255 + depth*(deepest[channel]-255))) }
	return color.RGBA{mix(0), mix(1), mix(2), 255}
}

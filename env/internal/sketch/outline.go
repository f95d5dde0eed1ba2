// Package sketch draws outlined shapes and lines on grey panels. Coordinates
// are in pixels with y down, and a pixel's centre is at whole numbers.
package sketch

import (
	"image"
	"math"
	"slices"

	"github.com/gestalt/gestalt/env"
)

// An Outline is a closed polygon: its last corner joins its first.
type Outline []env.Point

// Polar returns the point at a distance from the origin, so many degrees
// clockwise from the x axis.
func Polar(distance, degrees float64) env.Point {
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	return env.Point{X: distance * cos, Y: distance * sin}
}

// Regular returns a polygon of radius 1 with a corner at the top.
func Regular(sides int) Outline {
	corners := make(Outline, sides)
	for i := range corners {
		corners[i] = Polar(1, 360*float64(i)/float64(sides)-90)
	}
	return corners
}

// Circle returns a polygon of radius 1 that looks round at a panel's scale.
func Circle() Outline { return Regular(36) }

// Star returns a five-pointed star of radius 1.
func Star() Outline {
	corners := Regular(10)
	for i := 1; i < len(corners); i += 2 {
		corners[i] = corners[i].Mul(0.4)
	}
	return corners
}

// Moved returns the outline scaled and turned clockwise about the origin, and then shifted.
func (o Outline) Moved(scale, degrees float64, shift env.Point) Outline {
	turn, moved := Polar(scale, degrees), make(Outline, len(o))
	for i, p := range o {
		moved[i] = shift.Add(env.Point{X: p.X*turn.X - p.Y*turn.Y, Y: p.X*turn.Y + p.Y*turn.X})
	}
	return moved
}

// Mirrored returns the outline with left and right exchanged.
func (o Outline) Mirrored() Outline {
	mirrored := slices.Clone(o)
	for i := range mirrored {
		mirrored[i].X *= -1
	}
	return mirrored
}

// Contains reports whether p is inside the outline.
func (o Outline) Contains(p env.Point) bool {
	var room [8]float64
	toTheLeft, _ := slices.BinarySearch(o.crossings(room[:0], p.Y), p.X)
	return toTheLeft%2 == 1
}

// crossings fills xs with the places where the outline crosses a height, from the left.
func (o Outline) crossings(xs []float64, y float64) []float64 {
	from := o[len(o)-1]
	for _, to := range o {
		if (from.Y <= y) != (to.Y <= y) {
			xs = append(xs, from.X+(y-from.Y)*(to.X-from.X)/(to.Y-from.Y))
		}
		from = to
	}
	slices.Sort(xs)
	return xs
}

// Bounds returns the pixels whose centres could be within reach of the outline.
func (o Outline) Bounds(reach float64) image.Rectangle {
	box := env.Box{Min: o[0], Max: o[0]}
	for _, p := range o {
		box = box.Union(env.Box{Min: p, Max: p})
	}
	return image.Rect(int(math.Ceil(box.Min.X-reach)), int(math.Ceil(box.Min.Y-reach)),
		int(math.Floor(box.Max.X+reach))+1, int(math.Floor(box.Max.Y+reach))+1)
}

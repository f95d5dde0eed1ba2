package raven

import (
	"encoding/binary"
	"image"
	"math"
)

var inkOfColor = [NumColors]uint8{0, 31, 59, 87, 115, 143, 171, 199, 227, 255}

// strokeReach bounds how far a rotated outline strays from its ideal shape.
const strokeReach = 3

// Image draws the panel as the official generator does.
func (p Panel) Image() *image.Gray {
	canvas := new(layer)
	for at, e := range p.entities() {
		canvas.drawEntity(places[at], e)
	}
	canvas.fillRect(configs[p.Config].divider, fullInk)
	canvas.invert()
	return canvas.asGray()
}

// invert turns ink into grey levels, or back.
func (l *layer) invert() {
	for i := 0; i < len(l); i += 8 {
		binary.LittleEndian.PutUint64(l[i:], ^binary.LittleEndian.Uint64(l[i:]))
	}
}

// asGray views a layer that holds grey levels in place of ink.
func (l *layer) asGray() *image.Gray {
	return &image.Gray{Pix: l[:], Stride: PanelSize, Rect: panelBounds}
}

func (l *layer) drawEntity(at place, e Entity) {
	var upright layer
	polygon := at.polygon(e)
	upright.fillConvex(polygon, inkOfColor[e.Color])
	upright.outline(polygon)
	radians := (float64(e.Angle) - Upright) * math.Pi / 4
	l.overlayRotated(&upright, image.Pt(at.x, at.y), int(at.radius(e.Size))+strokeReach, radians)
}

// radius returns the distance from the centre to the corners of a shape.
func (at place) radius(size uint8) float64 {
	return PanelSize / 2 * at.width * (float64(size+4) / 10)
}

func (at place) squareHalfSide(size uint8) int { return int(at.radius(size) / math.Sqrt2) }

// polygon returns the corners of an upright entity.
func (at place) polygon(e Entity) []point {
	var corners []point
	add := func(dx, dy float64) {
		corners = append(corners, point{int64(math.Round((float64(at.x) + dx) * one)), int64(math.Round((float64(at.y) + dy) * one))})
	}
	radius := math.Floor(at.radius(e.Size))
	switch e.Type {
	case Square:
		half := float64(at.squareHalfSide(e.Size))
		add(-half, -half)
		add(half, -half)
		add(half, half)
		add(-half, half)
	case Circle:
		for k, n := 0, circleSides(radius); k < n; k++ {
			add(corner(radius, k, n))
		}
	default:
		// Rounding first keeps a whole number from being truncated to one less.
		whole := func(v float64) float64 { return math.Trunc(math.Round(v*1e6) / 1e6) }
		for k, n := 0, int(e.Type)+2; k < n; k++ {
			x, y := corner(radius, k, n)
			add(whole(y), whole(-x)) // with a corner at the top
		}
	}
	return corners
}

// corner returns the k-th of n points around a circle, from the x axis.
func corner(radius float64, k, n int) (x, y float64) {
	sin, cos := math.Sincos(2 * math.Pi * float64(k) / float64(n))
	return radius * cos, radius * sin
}

// circleSides is the order of the polygon that stands for a circle.
func circleSides(radius float64) int {
	switch {
	case radius < 10:
		return 12
	case radius < 15:
		return 20
	}
	return 72
}

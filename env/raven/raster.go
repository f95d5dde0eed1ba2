package raven

import (
	"image"
	"math"
)

// The official panels were drawn by OpenCV. Matching them pixel for pixel takes
// the same arithmetic: 16.16 fixed point for lines, 1/32 pixel for rotation.
const (
	fractionBits = 16
	one          = 1 << fractionBits
	fullInk      = 255
)

// A layer is a panel in ink, row by row: 0 is blank and fullInk is black.
type layer [PanelSize * PanelSize]uint8

var panelBounds = image.Rect(0, 0, PanelSize, PanelSize)

// A point is in fixed point.
type point struct{ x, y int64 }

func nearestPixel(v int64) int { return int((v + one/2) >> fractionBits) }

func (l *layer) fillRect(r image.Rectangle, ink uint8) {
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			l[y*PanelSize+x] = ink
		}
	}
}

// fillConvex inks each row of a convex polygon but the last.
func (l *layer) fillConvex(polygon []point, ink uint8) {
	var crossing [PanelSize]int // of the first edge to pass each row, plus one
	for i, from := range polygon {
		to := polygon[(i+1)%len(polygon)]
		if from.y > to.y {
			from, to = to, from
		}
		top := nearestPixel(from.y)
		rows := int64(nearestPixel(to.y) - top)
		for row := range rows {
			slope := (2*(to.x-from.x) + rows) / (2 * rows)
			x, y := nearestPixel(from.x+row*slope), top+int(row)
			if other := crossing[y] - 1; other >= 0 {
				l.fillRect(image.Rect(min(x, other), y, max(x, other)+1, y+1), ink)
			}
			crossing[y] = x + 1
		}
	}
}

// hairline draws a black line one pixel wide.
func (l *layer) hairline(from, to point) {
	alongStride, acrossStride := 1, PanelSize
	if dx, dy := to.x-from.x, to.y-from.y; dx*dx <= dy*dy {
		from, to = point{from.y, from.x}, point{to.y, to.x}
		alongStride, acrossStride = acrossStride, alongStride
	}
	if from.x > to.x {
		from, to = to, from
	}
	plot := func(p point) { l[nearestPixel(p.x)*alongStride+nearestPixel(p.y)*acrossStride] = fullInk }
	slope := (to.y - from.y) * one / ((to.x - from.x) | 1)
	for p := from; p.x <= to.x; p = (point{p.x + one, p.y + slope}) {
		plot(p)
	}
	plot(to)
}

// outline strokes a polygon in black, one pixel to either side of its edges.
func (l *layer) outline(polygon []point) {
	for i, from := range polygon {
		to := polygon[(i+1)%len(polygon)]
		dx, dy := float64(to.x-from.x), float64(to.y-from.y)
		scale := one / math.Hypot(dx, dy)
		nx, ny := int64(math.RoundToEven(dy*scale)), int64(math.RoundToEven(-dx*scale))
		band := [4]point{{from.x + nx, from.y + ny}, {from.x - nx, from.y - ny}, {to.x - nx, to.y - ny}, {to.x + nx, to.y + ny}}
		l.fillConvex(band[:], fullInk)
		for j, corner := range band {
			l.hairline(corner, band[(j+1)%len(band)])
		}
		x, y := nearestPixel(from.x), nearestPixel(from.y) // a round joint
		l.fillRect(image.Rect(x-1, y, x+2, y+1), fullInk)
		l.fillRect(image.Rect(x, y-1, x+1, y+2), fullInk)
	}
}

// overlayRotated turns src anticlockwise about a centre, by bilinear sampling,
// and lays what is within reach of the centre over l. Blank pixels are
// transparent.
func (l *layer) overlayRotated(src *layer, centre image.Point, reach int, radians float64) {
	sin, cos := math.Sincos(radians)
	cx, cy := float64(centre.X), float64(centre.Y)
	fixed := func(v float64) int { return int(math.RoundToEven(v * 1024)) }
	box := image.Rect(-reach, -reach, reach+1, reach+1).Add(centre).Intersect(panelBounds)
	var columnU, columnV [PanelSize]int
	for x := box.Min.X; x < box.Max.X; x++ {
		columnU[x], columnV[x] = fixed(cos*float64(x)), fixed(sin*float64(x))
	}
	for y := box.Min.Y; y < box.Max.Y; y++ {
		rowU, rowV := fixed(cx-cos*cx-sin*(float64(y)-cy)), fixed(cy-sin*cx+cos*(float64(y)-cy))
		for x := box.Min.X; x < box.Max.X; x++ {
			if ink := src.sample((rowU+columnU[x]+16)>>5, (rowV+columnV[x]+16)>>5); ink != 0 {
				l[y*PanelSize+x] = ink
			}
		}
	}
}

// sample interpolates the layer at a point given in 1/32 pixels.
func (l *layer) sample(u, v int) uint8 {
	x, y, right, down := u>>5, v>>5, u&31, v&31
	at := func(x, y int) int {
		if uint(x) >= PanelSize || uint(y) >= PanelSize {
			return 0
		}
		return int(l[y*PanelSize+x])
	}
	upper := at(x, y)*(32-right) + at(x+1, y)*right
	lower := at(x, y+1)*(32-right) + at(x+1, y+1)*right
	return uint8((upper*(32-down) + lower*down + 512) >> 10)
}

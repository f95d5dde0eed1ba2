package svrt

import (
	"image"
	"math/rand/v2"
	"slices"

	"github.com/gestalt/gestalt/env"
)

// Placing is by rejection. These bound the effort before new forms are drawn.
const (
	arrangements = 20  // of one set of forms
	spots        = 200 // for one form in one arrangement
)

// A piece is a form in its place.
type piece struct {
	form
	at image.Point
}

// A pieceSet has a bit for each piece of a board, by its index.
type pieceSet uint8

// inked marks a pixel that some outline passes through, among the pieces beside it.
const inked pieceSet = 1 << 7

// A board is a scene in the making.
type board struct {
	rng    *rand.Rand
	pieces []piece
	beside [PanelSize][PanelSize]pieceSet // the outlines on or next to each pixel
}

// room is where outlines may lie: a pixel clear of the border.
var room = image.Rect(0, 0, PanelSize, PanelSize).Inset(1)

// arrange calls place on an empty board until it succeeds, or gives up.
func (b *board) arrange(place func() bool) bool {
	for range arrangements {
		b.pieces = b.pieces[:0]
		clear(b.beside[:])
		if place() {
			return true
		}
	}
	return false
}

// fits reports whether a piece is in the room and crosses no outline. It must
// touch one of the given pieces, if there are any, and no other.
func (b *board) fits(p piece, touching pieceSet) bool {
	if !p.bounds.Add(p.at).In(room) {
		return false
	}
	var touched pieceSet
	for _, pixel := range p.pixels {
		if touched |= b.beside[p.at.Y+pixel.Y][p.at.X+pixel.X]; touched&^touching != 0 {
			return false
		}
	}
	return touched != 0 || touching == 0
}

func (b *board) add(p piece) {
	for _, pixel := range p.pixels {
		at := pixel.Add(p.at)
		for y := at.Y - 1; y <= at.Y+1; y++ {
			for x := at.X - 1; x <= at.X+1; x++ {
				b.beside[y][x] |= 1 << len(b.pieces)
			}
		}
	}
	// Another outline could slip through a diagonal step of the traced pixels.
	for _, point := range p.outline {
		at := nearestPixel(point).Add(p.at)
		b.beside[at.Y][at.X] |= inked
	}
	b.pieces = append(b.pieces, p)
}

// drop adds a form at a random spot where it fits and is wanted.
func (b *board) drop(f form, touching pieceSet, wanted func(piece) bool) bool {
	free := room.Size().Sub(f.bounds.Size())
	for range spots {
		p := piece{f, room.Min.Sub(f.bounds.Min).Add(image.Pt(b.rng.IntN(free.X+1), b.rng.IntN(free.Y+1)))}
		if b.fits(p, touching) && wanted(p) {
			b.add(p)
			return true
		}
	}
	return false
}

// outside reports whether a piece is neither in nor around any on the board.
func (b *board) outside(p piece) bool {
	return !slices.ContainsFunc(b.pieces, func(q piece) bool { return q.encloses(p) || p.encloses(q) })
}

// inside reports whether a piece is in the first one on the board.
func (b *board) inside(p piece) bool { return b.pieces[0].encloses(p) }

// side returns inside or outside.
func (b *board) side(inside bool) func(piece) bool {
	if inside {
		return b.inside
	}
	return b.outside
}

// dropApart adds forms side by side.
func (b *board) dropApart(forms ...form) bool {
	for _, f := range forms {
		if !b.drop(f, 0, b.outside) {
			return false
		}
	}
	return true
}

// scatter makes a scene of forms at random spots.
func (b *board) scatter(forms ...form) bool {
	return b.arrange(func() bool { return b.dropApart(forms...) })
}

// lay makes a scene of forms at the centres that a layout draws.
func (b *board) lay(layout func() []env.Point, forms ...form) bool {
	return b.arrange(func() bool {
		centres := layout()
		for slices.ContainsFunc(centres, func(c env.Point) bool { return !nearestPixel(c).In(room) }) {
			centres = layout()
		}
		for i, f := range forms {
			p := piece{f, nearestPixel(centres[i])}
			if !b.fits(p, 0) {
				return false
			}
			b.add(p)
		}
		return true
	})
}

// encloses needs to test only one point of q, as outlines do not cross.
func (p piece) encloses(q piece) bool {
	offset := q.at.Sub(p.at)
	return q.bounds.Add(offset).In(p.bounds) && p.outline.Contains(q.outline[0].Add(env.Point{X: float64(offset.X), Y: float64(offset.Y)}))
}

// nearer reports whether two outlines come nearer than a distance.
func (p piece) nearer(q piece, distance int) bool {
	for _, own := range p.pixels {
		own = own.Add(p.at).Sub(q.at)
		if !own.In(q.bounds.Inset(-distance)) {
			continue
		}
		for _, other := range q.pixels {
			if d := own.Sub(other); d.X*d.X+d.Y*d.Y < distance*distance {
				return true
			}
		}
	}
	return false
}

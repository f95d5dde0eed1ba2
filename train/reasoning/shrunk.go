package reasoning

import (
	"math/rand/v2"
	"slices"

	"github.com/gestalt/gestalt/env/puzzle"
	"github.com/gestalt/gestalt/env/raven"
)

// A shrunk panel is a picture scaled down and moved to (x, y), in fractions of its side.
//
// Without labels, an encoder learns the type of a lone central shape but not that
// of small ones. Matrices of such shapes, shrunk, lead it from the one to the other.
type shrunk struct {
	raven.Panel
	scale, x, y float32
}

func shrunkLesson(rng *rand.Rand, _ int) (lesson, error) {
	p := raven.Generate(rng, raven.Center, raven.NearMisses)
	l := newLesson(rng, p.Context[:], p.Candidates, p.Answer, puzzle.MatrixCandidates-1)
	scale := 0.4 + 0.5*rng.Float32()
	x, y := (1-scale)*rng.Float32(), (1-scale)*rng.Float32()
	if rng.IntN(2) == 0 { // on one of the encoder's cells
		scale, x, y = 0.5, 0.25*float32(rng.IntN(3)), 0.25*float32(rng.IntN(3))
	}
	for i, whole := range l.panels {
		l.panels[i] = shrunk{whole.(raven.Panel), scale, x, y}
	}
	return l, nil
}

// shrink shares each pixel's ink among the four around where it lands.
func (p shrunk) shrink(ink []float32, side int) {
	whole := slices.Clone(ink)
	clear(ink)
	land := func(pixel int, shift float32) (before int, past float32) {
		at := shift*float32(side) + (float32(pixel)+0.5)*p.scale - 0.5
		before = min(max(int(at), 0), side-2)
		return before, at - float32(before)
	}
	for i, amount := range whole {
		if amount *= p.scale * p.scale; amount != 0 {
			x, right := land(i%side, p.x)
			y, down := land(i/side, p.y)
			ink[y*side+x] += amount * (1 - right) * (1 - down)
			ink[y*side+x+1] += amount * right * (1 - down)
			ink[(y+1)*side+x] += amount * (1 - right) * down
			ink[(y+1)*side+x+1] += amount * right * down
		}
	}
}

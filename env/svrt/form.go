package svrt

import (
	"image"
	"math"
	"math/rand/v2"

	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/env/internal/chance"
	"github.com/gestalt/gestalt/env/internal/sketch"
)

// A ring is the band around its centre that an outline stays in.
type ring struct{ outer, hole float64 }

var small, medium, large = ring{10, 1}, ring{21, 2}, ring{48, 21}

// plump returns a ring whose wide hole keeps an outline from being thin.
func plump(outer float64) ring { return ring{outer, outer / 2.5} }

// A form is a shape that has no place yet.
type form struct {
	outline sketch.Outline
	pixels  []image.Point
	bounds  image.Rectangle
}

func newForm(outline sketch.Outline) form { return form{outline, trace(outline), outline.Bounds(0.5)} }

// trace returns the pixels of an outline. It makes each right angle a diagonal
// step, which keeps the line as thin as in the official pictures.
func trace(outline []env.Point) []image.Point {
	pixels := append(make([]image.Point, 0, len(outline)/4), nearestPixel(outline[0]))
	for _, p := range outline {
		pixel, last := nearestPixel(p), len(pixels)-1
		if pixel == pixels[last] {
			continue
		}
		if step := pixel.Sub(pixels[max(last-1, 0)]); last > 0 && step.X*step.X == 1 && step.Y*step.Y == 1 {
			pixels = pixels[:last]
		}
		pixels = append(pixels, pixel)
	}
	return pixels
}

func (f form) moved(scale, degrees float64) form {
	return newForm(f.outline.Moved(scale, degrees, env.Point{}))
}

// reflected mirrors the form in a line at right angles to a direction.
func (f form) reflected(degrees float64) form {
	return newForm(f.outline.Mirrored().Moved(1, 2*degrees, env.Point{}))
}

func nearestPixel(p env.Point) image.Point {
	return image.Pt(int(math.Round(p.X)), int(math.Round(p.Y)))
}

// randomForm roughens a quadrilateral that has a corner in each quadrant.
func (r ring) randomForm(rng *rand.Rand) form {
	outline := make(sketch.Outline, 0, int(32*r.outer))
	for {
		var corners [4]env.Point
		for i := range corners {
			distance := math.Sqrt(chance.Between(rng, r.hole*r.hole, r.outer*r.outer))
			corners[i] = sketch.Polar(distance, 90*(float64(i)+rng.Float64()))
		}
		ok := true
		outline = outline[:0]
		for i := 0; ok && i < len(corners); i++ {
			ok = r.roughen(rng, &outline, corners[i], corners[(i+1)%len(corners)])
		}
		if ok {
			return newForm(outline.Moved(1, 360*rng.Float64(), env.Point{}))
		}
	}
}

// roughen appends a jagged path up to a point, unless it strays into the hole.
func (r ring) roughen(rng *rand.Rand, path *sketch.Outline, from, to env.Point) bool {
	const longestStep, roughness = 0.25, 0.2
	step := to.Sub(from)
	if step.Dot(step) <= longestStep*longestStep {
		*path = append(*path, from)
		return true
	}
	for reach := roughness * math.Sqrt(step.Dot(step)); ; {
		shift := env.Point{X: chance.Between(rng, -1, 1), Y: chance.Between(rng, -1, 1)}
		middle := from.Add(step.Mul(0.5)).Add(shift.Mul(reach))
		if squared := middle.Dot(middle); shift.Dot(shift) <= 1 && squared <= r.outer*r.outer {
			return squared >= r.hole*r.hole && r.roughen(rng, path, from, middle) && r.roughen(rng, path, middle, to)
		}
	}
}

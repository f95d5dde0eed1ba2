package svrt

import (
	"math"

	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/env/internal/chance"
	"github.com/gestalt/gestalt/env/internal/sketch"
)

// Layouts draw the centres of a scene's shapes.

// margin is how far, in pixels, a layout of class 0 stays from the rule of class 1.
const margin = 8

func (b *board) spot() env.Point {
	return env.Point{X: float64(b.rng.IntN(PanelSize)), Y: float64(b.rng.IntN(PanelSize))}
}

func (b *board) angle() float64 { return 360 * b.rng.Float64() }

func (b *board) length(low, high float64) float64 { return chance.Between(b.rng, low, high) }

// reach returns the distance to a random point of a ring. It favours long ones,
// which makes up for those that the border rejects.
func (b *board) reach(low, high float64) float64 { return math.Sqrt(b.length(low*low, high*high)) }

// around returns a point at a distance from another.
func (b *board) around(p env.Point, distance float64) env.Point {
	return p.Add(sketch.Polar(distance, b.angle()))
}

// twoLengths draws lengths that are equal or clearly not.
func twoLengths(equal bool, draw func(low, high float64) float64, low, high float64) (first, second float64) {
	first = draw(low, high)
	for second = first; !equal && math.Abs(first-second) < margin; {
		first, second = draw(low, high), draw(low, high)
	}
	return first, second
}

// line returns three points in order along a line.
func (b *board) line() []env.Point {
	middle, angle := b.spot(), b.angle()
	return []env.Point{middle.Sub(sketch.Polar(b.reach(8, 54), angle)), middle, middle.Add(sketch.Polar(b.reach(8, 54), angle))}
}

// triangle returns three points that are clearly not on a line.
func (b *board) triangle() []env.Point {
	for {
		p, q, r := b.spot(), b.spot(), b.spot()
		u, v := q.Sub(p), r.Sub(p)
		if math.Abs(u.X*v.Y-u.Y*v.X) > margin*max(p.Distance(q), q.Distance(r), r.Distance(p)) {
			return []env.Point{p, q, r}
		}
	}
}

func (b *board) square() []env.Point {
	return sketch.Regular(4).Moved(b.reach(12, 64), b.angle(), b.spot())
}

// nonSquare returns four points whose distances from their mean clearly differ.
func (b *board) nonSquare() []env.Point {
	for {
		p, q, r, s := b.spot(), b.spot(), b.spot(), b.spot()
		if mean := p.Add(q).Add(r).Add(s).Mul(0.25); math.Abs(p.Distance(mean)-q.Distance(mean)) > margin/2 {
			return []env.Point{p, q, r, s}
		}
	}
}

// threePairs returns pairs of points at equal heights, one on each side of the
// picture. They mirror each other, or clearly do not.
func (b *board) threePairs(mirrored bool) (centres []env.Point) {
	for range 3 {
		left, right := twoLengths(mirrored, b.length, 6, PanelSize/2-6)
		y := b.spot().Y
		centres = append(centres, env.Point{X: math.Round(left), Y: y}, env.Point{X: PanelSize - 1 - math.Round(right), Y: y})
	}
	return centres
}

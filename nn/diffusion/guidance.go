package diffusion

import (
	"math"

	"github.com/gestalt/gestalt/env"
)

const (
	angleSharpness = 20 // β in equation 14
	// Pieces that merely touch must cost next to nothing, or they would be pushed apart.
	sharpness, slack = 10, 0.2
)

// guidance returns the sum of equations 14 to 16 for a draft, and its gradient in
// each standardised pose. An empty region bounds nothing. Overlap and region go
// by the pieces' true outlines, since a radius describes a 1x5 piece badly.
func (p Pieces) guidance(d Draft, region env.Box) (loss float64, gradient []pose) {
	figure, gradient := p.figure(d), make([]pose, len(d))
	push := func(i int, direction env.Point, slope float64) {
		gradient[i][0] += slope * direction.X * p.Deviation[0]
		gradient[i][1] += slope * direction.Y * p.Deviation[1]
	}
	for i, piece := range figure {
		cost, slope := angleLoss(p.natural(d[i].pose)[2], p.step())
		loss, gradient[i][2] = loss+cost, slope*p.Deviation[2]

		for j, other := range figure[:i] {
			depth, normal := penetration(piece, other)
			cost, slope := softplus(depth)
			loss += cost
			push(i, normal, slope)
			push(j, normal, -slope)
		}
		if region == (env.Box{}) {
			continue
		}
		for _, outward := range []env.Point{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}} {
			cost, slope := softplus(reach(piece, outward) - reach(region.Piece(0), outward))
			loss += cost
			push(i, outward, slope)
		}
	}
	return loss, gradient
}

// angleLoss is the soft minimum of the squared distances to the multiples of step.
func angleLoss(angle, step float64) (loss, slope float64) {
	var total float64
	for k := -2.0; k <= 2; k++ { // the others are too far to count
		off := math.Remainder(angle, step) + k*step
		weight := math.Exp(-angleSharpness * off * off)
		total, slope = total+weight, slope+2*off*weight
	}
	return -math.Log(total) / angleSharpness, slope / total
}

func softplus(depth float64) (loss, slope float64) {
	x := sharpness * (depth - slack)
	return (max(x, 0) + math.Log1p(math.Exp(-math.Abs(x)))) / sharpness, 1 / (1 + math.Exp(-x))
}

// reach is how far a piece extends in a direction.
func reach(p env.Piece, direction env.Point) float64 {
	most := math.Inf(-1)
	for _, corner := range p.Corners() {
		most = max(most, corner.Dot(direction))
	}
	return most
}

// penetration is the least move that would part two pieces, negative if they are
// apart, and the direction in which moving p deepens it.
func penetration(p, q env.Piece) (depth float64, normal env.Point) {
	depth = math.Inf(1)
	for side, corners := range [2][]env.Point{p.Corners(), q.Corners()} {
		for i, from := range corners {
			to := corners[(i+1)%len(corners)]
			// Out of an edge of p, or into an edge of q.
			n := env.Point{X: to.Y - from.Y, Y: from.X - to.X}.Mul(float64(1-2*side) / from.Distance(to))
			if d := reach(p, n) + reach(q, n.Mul(-1)); d < depth {
				depth, normal = d, n
			}
		}
	}
	return depth, normal
}

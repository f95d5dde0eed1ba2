package tangram

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gestalt/gestalt/env"
)

// slotShares is each piece's share of the area, in the order of slotKinds.
var slotShares = [Pieces]float64{1. / 16, 1. / 16, 1. / 8, 1. / 4, 1. / 4, 1. / 8, 1. / 8}

// misproportion is the factor by which a drawn piece's area may be off.
const misproportion = 1.5

// Identify tells which of seven drawn polygons is which piece, from geometry
// alone, and scales the drawing to [Area]. The pieces keep their order.
func Identify(polygons [][]env.Point) (env.Figure, error) {
	if len(polygons) != Pieces {
		return nil, fmt.Errorf("%d polygons, where a tangram has %d", len(polygons), Pieces)
	}
	figure := make(env.Figure, Pieces)
	var triangles, quadrilaterals []*env.Piece
	for i, corners := range polygons {
		switch len(corners) {
		case 3:
			triangles = append(triangles, &figure[i])
		case 4:
			quadrilaterals = append(quadrilaterals, &figure[i])
		default:
			return nil, fmt.Errorf("polygon %d has %d corners, not 3 or 4", i+1, len(corners))
		}
		figure[i] = env.NewPiece(0, corners...)
		if area := figure[i].Area(); !(area > 1e-12 && area < 1e24) {
			return nil, fmt.Errorf("polygon %d has an area of %g", i+1, area)
		}
		if !convex(figure[i].Corners()) {
			return nil, fmt.Errorf("polygon %d is not convex", i+1)
		}
	}
	if len(quadrilaterals) != 2 {
		return nil, errors.New("the polygons are not five triangles and two quadrilaterals")
	}
	// Ranking forgives the drawings whose pieces are a little out of proportion.
	slices.SortFunc(triangles, func(p, q *env.Piece) int { return cmp.Compare(p.Area(), q.Area()) })
	slices.SortFunc(quadrilaterals, func(p, q *env.Piece) int { return cmp.Compare(slant(p), slant(q)) })
	for slot, p := range slices.Concat(triangles, quadrilaterals) {
		p.Kind = slotKinds[slot]
		if ratio := p.Area() / figure.Area() / slotShares[slot]; max(ratio, 1/ratio) > misproportion {
			return nil, fmt.Errorf("the pieces are out of proportion: a %s has %.2f times its share of the area", KindName(p.Kind), ratio)
		}
	}
	return figure.Transform(math.Sqrt(Area/figure.Area()), env.Point{}), nil
}

// convex reports whether clockwise corners all turn the same way.
func convex(c []env.Point) bool {
	for i := range c {
		in, out := c[(i+1)%len(c)].Sub(c[i]), c[(i+2)%len(c)].Sub(c[(i+1)%len(c)])
		if in.X*out.Y <= in.Y*out.X {
			return false
		}
	}
	return true
}

// slant compares a quadrilateral's diagonals. It is 0 for a square.
func slant(p *env.Piece) float64 {
	c := p.Corners()
	return math.Abs(math.Log(c[0].Distance(c[2]) / c[1].Distance(c[3])))
}

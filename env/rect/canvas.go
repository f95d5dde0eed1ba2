package rect

import (
	"math"

	"github.com/gestalt/gestalt/env"
)

// OnCanvas returns where the region lies on the canvas.
func (p Problem) OnCanvas() env.Box { return centered(p.Region).box() }

// FromCanvas turns upright pieces on the canvas into placements for
// [Problem.SolvedBy], each at the nearest whole cells.
func (p Problem) FromCanvas(l env.Layout) []Placement {
	round := func(x float64) int { return int(math.Round(x)) }
	placements := make([]Placement, l.Len())
	for i := range placements {
		box := env.Bounds(env.Figure{l.Piece(i)})
		corner, size := box.Min.Sub(p.OnCanvas().Min), box.Size()
		placements[i] = Placement{round(corner.X), round(corner.Y), round(size.X), round(size.Y)}
	}
	return placements
}

// FirstFit puts each piece, largest first, at the first cell in reading order
// where it fits either way up. It never goes back, so pieces may be left over.
func FirstFit(s env.State) env.State {
	for _, kind := range [kinds]int{1, 2, 0} {
		for s.Remaining(kind) > 0 {
			first := -1
			for _, action := range s.Legal(nil) {
				if action/cells/2 == kind && (first < 0 || action%cells < first%cells) {
					first = action
				}
			}
			if first < 0 {
				return s
			}
			s = s.Step(first)
		}
	}
	return s
}

package compose

import (
	"math/bits"

	"github.com/gestalt/gestalt/env"
)

const stencilSide = 32

// A stencil is a silhouette in bits, row by row, framed as [env.Normalize] frames it.
// Its IoU is rough, but far sooner than that of [env.IoU], and revision asks for one with
// every game for every variation.
type stencil [stencilSide]uint32

func stencilOf(l env.Layout) (s stencil) {
	var pixels [stencilSide * stencilSide]float32
	bounds := env.Bounds(l)
	env.Raster{Height: stencilSide, Width: stencilSide}.Draw(pixels[:], l, bounds.Square(bounds.Extent()))
	for i, pixel := range pixels {
		// A diagonal edge may halve every pixel on it, and rounding must not decide those.
		if pixel > 0.49 {
			s[i/stencilSide] |= 1 << (i % stencilSide)
		}
	}
	return s
}

func (s stencil) mirror() stencil {
	for y, row := range s {
		s[y] = bits.Reverse32(row)
	}
	return s
}

func (s *stencil) iou(other *stencil) float64 {
	both, either := 0, 0
	for y, row := range s {
		both, either = both+bits.OnesCount32(row&other[y]), either+bits.OnesCount32(row|other[y])
	}
	return float64(both) / float64(either)
}

// asymmetry is 0 if the left and the right are mirror images, and at most 1.
func (s *stencil) asymmetry() float64 {
	mirror := s.mirror()
	return 1 - s.iou(&mirror)
}

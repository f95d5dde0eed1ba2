package methods

import (
	"math"
	"slices"

	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/eval"
)

// nearest returns the greatest IoU of a figure's silhouette with any of some others, or their mirror images.
// It looks no further once that is enough.
func nearest(figure env.Figure, enough float64, others ...[]env.Figure) (most float64) {
	own, piled := env.Normalize(figure), heaped(figure)
	for _, other := range slices.Concat(others...) {
		for _, side := range env.BothWays(other) {
			iou := env.IoU(own, side)
			// Clipping counts twice what a figure's own pieces share, so there pixels have the last word.
			if iou > most && (piled || heaped(side)) {
				iou = float64(pixelIoU(own, side))
			}
			if most = max(most, iou); most >= enough {
				return most
			}
		}
	}
	return most
}

// unlike reports that a figure has the silhouette of none of some others.
func unlike(figure env.Figure, others ...[]env.Figure) bool {
	return nearest(figure, env.SameSilhouette, others...) < env.SameSilhouette
}

// median has the interval between two of the values, at the ranks that a fair coin's 95% interval gives.
func median(name string, values []float64) eval.Figure {
	sorted, n := slices.Sorted(slices.Values(values)), len(values)
	middle, low := (sorted[(n-1)/2]+sorted[n/2])/2, max(0, int(float64(n-1)/2-0.98*math.Sqrt(float64(n))))
	return eval.Figure{Name: name, Distance: &middle, Low: sorted[low], High: sorted[n-1-low], N: n}
}

// heaped reports that a figure's pieces overlap by more than careless drawing explains.
func heaped(f env.Figure) bool {
	shared := 0.0
	for i, p := range f {
		for _, q := range f[:i] {
			shared += env.Overlap(p, q)
		}
	}
	return shared > 0.01*f.Area()
}

// pixelIoU is [env.IoU] for figures from [env.Normalize] whose own pieces may overlap.
// It is slower, and only as exact as its pixels.
func pixelIoU(a, b env.Figure) float32 {
	const side = 96
	var pixels [2][side * side]float32
	for i, f := range []env.Figure{a, b} {
		env.Raster{Height: side, Width: side}.Draw(pixels[i][:], f, env.Box{}.Square(1))
	}
	var both, either float32
	for i, p := range pixels[0] {
		both, either = both+min(p, pixels[1][i]), either+max(p, pixels[1][i])
	}
	return both / either
}

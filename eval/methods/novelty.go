package methods

import (
	"slices"

	"github.com/gestalt/gestalt/env"
)

// unlike reports that a figure has the silhouette of none of some others.
func unlike(figure env.Figure, others ...[]env.Figure) bool {
	return !slices.ContainsFunc(slices.Concat(others...), func(other env.Figure) bool {
		// Resembles counts twice what a figure's own pieces share, so there pixels have the last word.
		return env.Resembles(figure, other) && (!heaped(figure) && !heaped(other) || max(pixelIoU(figure, other), pixelIoU(figure, other.Mirror())) >= 0.9)
	})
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

func pixelIoU(a, b env.Figure) float32 {
	const side = 96
	var pixels [2][side * side]float32
	for i, f := range []env.Figure{a, b} {
		env.Raster{Height: side, Width: side}.Draw(pixels[i][:], env.Normalize(f), env.Box{}.Square(1))
	}
	var both, either float32
	for i, p := range pixels[0] {
		both, either = both+min(p, pixels[1][i]), either+max(p, pixels[1][i])
	}
	return both / either
}

package search

import (
	"math"
	"math/rand/v2"
)

// Noise fills a slice with one standard Gumbel variate for each legal action
// of a root. [Searcher.Run] calls it for its trees in order.
type Noise func(gumbel []float64)

// Gumbel returns noise drawn from rng.
func Gumbel(rng *rand.Rand) Noise {
	return func(gumbel []float64) {
		for i := range gumbel {
			gumbel[i] = -math.Log(rng.ExpFloat64())
		}
	}
}

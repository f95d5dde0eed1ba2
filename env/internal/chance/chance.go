// Package chance holds the random draws that the puzzle generators share.
package chance

import "math/rand/v2"

// Pick returns one of the choices.
func Pick[T any](rng *rand.Rand, choices []T) T { return choices[rng.IntN(len(choices))] }

// Shuffle puts s in random order.
func Shuffle[T any](rng *rand.Rand, s []T) {
	rng.Shuffle(len(s), func(i, j int) { s[i], s[j] = s[j], s[i] })
}

// Coin is true half the time.
func Coin(rng *rand.Rand) bool { return rng.IntN(2) == 0 }

// Between returns a number from low up to high.
func Between(rng *rand.Rand, low, high float64) float64 { return low + (high-low)*rng.Float64() }

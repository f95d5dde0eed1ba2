package search

import "math"

// untried stands for all the unvisited actions of a node below the root.
//
// They share one value estimate, so they are tried in order of falling logit,
// and a choice needs only the best of them and their total prior. Each takes
// a pass over the logits, made when first needed and then remembered: a node
// that is never revisited costs nothing per action.
type untried struct {
	// The action tried last. The untried are those that rank below it.
	lastIndex int
	lastLogit float32

	next       int     // the best untried action, or none, or unknown
	mass, base float64 // the sum of exp(logit - base)
}

const (
	none    = -1
	unknown = -2

	// Subtraction has eaten the digits of a mass below this, so it is summed afresh.
	minMass = 1e-4
)

func allUntried() untried {
	return untried{lastLogit: float32(math.Inf(1)), next: unknown}
}

func (u *untried) contains(index int, logit float32) bool {
	return logit < u.lastLogit || logit == u.lastLogit && index > u.lastIndex
}

// best returns the index of the untried action with the highest logit, or none.
func (u *untried) best(logits []float32) int {
	if u.next == unknown {
		next, highest := none, float32(math.Inf(-1))
		for i, logit := range logits {
			if logit > highest && u.contains(i, logit) {
				next, highest = i, logit
			}
		}
		u.next = next
	}
	return u.next
}

// total returns the sum of exp(logit + shift) over the untried actions, of
// which there must be one.
func (u *untried) total(logits []float32, shift float64) float64 {
	if u.mass < minMass {
		mass, base := 0.0, float64(logits[u.best(logits)])
		for i, logit := range logits {
			if u.contains(i, logit) {
				mass += exp(float64(logit) - base)
			}
		}
		u.mass, u.base = mass, base
	}
	return u.mass * exp(u.base+shift)
}

// remove takes out the best untried action.
func (u *untried) remove(index int, logits []float32) {
	u.lastIndex, u.lastLogit, u.next = index, logits[index], unknown
	if u.mass >= minMass {
		u.mass -= exp(float64(u.lastLogit) - u.base)
	}
}

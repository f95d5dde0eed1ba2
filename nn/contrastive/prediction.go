package contrastive

import (
	"math"
	"math/rand/v2"

	"github.com/gestalt/gestalt/autograd"
)

// The standard deviation of a guess lies between these. The least keeps small
// errors of perception cheap, and the greatest covers a value that is pure noise.
const leastSpread, greatestSpread = 0.35, 1.4

// A Prediction is a probability density over the concepts of each gap's missing
// panel. Concepts are independent, and each is a mixture of Gaussian guesses.
// It is normalised, so scores can be compared between gaps.
type Prediction struct {
	LogOdds           *autograd.Var // [gaps, concepts, guesses]
	Means, LogSpreads *autograd.Var // [gaps, concepts, guesses, concept width]
}

func newPrediction(odds, means, spreads *autograd.Var) Prediction {
	return Prediction{odds.LogSoftmax(), means,
		spreads.Sigmoid().Affine(float32(math.Log(greatestSpread/leastSpread)), float32(math.Log(leastSpread)))}
}

// LogDensities scores each concept of each candidate [gaps, candidates, concepts,
// concept width], and returns [gaps, candidates, concepts]. No candidate sees another.
func (p Prediction) LogDensities(candidates *autograd.Var) *autograd.Var {
	// Sums are fastest with a long last axis, so gaps and concepts go there.
	means, logSpreads := p.Means.Permute(2, 3, 0, 1), p.LogSpreads.Permute(2, 3, 0, 1) // [guesses, width, gaps, concepts]
	errors := candidates.Permute(1, 3, 0, 2).Unsqueeze(1).Sub(means.Unsqueeze(0)).Mul(logSpreads.Neg().Exp())
	peaks := p.LogOdds.Permute(2, 0, 1).Sub(logSpreads.Affine(1, float32(math.Log(2*math.Pi)/2)).Sum(1))
	guesses := errors.Square().Sum(2).Scale(-0.5).Add(peaks).Permute(2, 0, 3, 1) // [gaps, candidates, concepts, guesses]
	return guesses.Sub(guesses.LogSoftmax()).Select(3, 0)                        // log Σ exp, from any of its terms
}

// Scores is log p(candidate | context), as [gaps, candidates].
func (p Prediction) Scores(candidates *autograd.Var) *autograd.Var {
	return p.LogDensities(candidates).Sum(-1)
}

// Sample draws count sets of concepts for the only gap: [count, concepts, concept width].
//
// Concepts gather at -1 and 1, so a value moves from its guess's mean toward one of
// those, at random, by as much as the guess is less than certain.
func (p Prediction) Sample(rng *rand.Rand, count int) *autograd.Var {
	concepts, guesses, width := p.Means.Dim(1), p.Means.Dim(2), p.Means.Dim(3)
	logOdds, means, logSpreads := p.LogOdds.Floats(), p.Means.Floats(), p.LogSpreads.Floats()
	var values []float32
	for i := range count * concepts {
		guess := i%concepts*guesses + draw(rng, logOdds[i%concepts*guesses:][:guesses])
		for j := guess * width; j < (guess+1)*width; j++ {
			mean, end := min(max(float64(means[j]), -1), 1), -1.0
			if rng.Float64() < (1+mean)/2 {
				end = 1
			}
			doubt := max(0, math.Exp(2*float64(logSpreads[j]))-leastSpread*leastSpread)
			values = append(values, float32(mean+(end-mean)*min(1, math.Sqrt(doubt/(1.001-mean*mean)))))
		}
	}
	return p.Means.Tape().Input(values, count, concepts, width)
}

// draw picks an index by its log-probability.
func draw(rng *rand.Rand, logOdds []float32) int {
	left := rng.Float64()
	for i, logOdd := range logOdds {
		if left -= math.Exp(float64(logOdd)); left < 0 {
			return i
		}
	}
	return len(logOdds) - 1
}

package kernels

import "math"

// Adam is one step of Adam with decoupled weight decay (AdamW).
type Adam struct {
	Step         int // counted from 1
	Rate         float64
	Beta1, Beta2 float64
	Epsilon      float64
	WeightDecay  float64
	GradScale    float64 // multiplies the gradient first, which clips it for free
}

// Factors folds the corrections for the zero start of both means into the rate
// and epsilon, so that the step is weight = keep·weight - rate·mean/(√square + epsilon).
func (a Adam) Factors() (rate, epsilon, keep float32) {
	meanBias := 1 - math.Pow(a.Beta1, float64(a.Step))
	spreadBias := math.Sqrt(1 - math.Pow(a.Beta2, float64(a.Step)))
	return float32(a.Rate * spreadBias / meanBias), float32(a.Epsilon * spreadBias), float32(1 - a.Rate*a.WeightDecay)
}

// Update moves weight, and the running means of the gradient and of its square.
func (a Adam) Update(weight, grad, mean, square []float32) {
	rate, epsilon, keep := a.Factors()
	w, g, m, v := vector(weight), vector(grad), vector(mean), vector(square)
	inBlocks("Adam", func(b block) {
		active.adam(b.of(w), b.of(g), b.of(m), b.of(v), float32(a.GradScale), float32(a.Beta1), float32(a.Beta2), rate, epsilon, keep)
	}, w, g, m, v)
}

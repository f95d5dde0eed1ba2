package search

import "math"

const expSteps = 256

// expTable[i] is 2^(i/expSteps).
var expTable = func() (table [expSteps]float64) {
	for i := range table {
		table[i] = math.Exp2(float64(i) / expSteps)
	}
	return table
}()

// exp is e^x to twelve digits for x below 700, and 0 below -700. It replaces
// math.Exp, in which a search over thousands of actions would spend most of
// its time.
func exp(x float64) float64 {
	if x < -700 {
		return 0
	}
	// Adding 1.5 × 2^52 rounds to an integer and leaves it in the low bits.
	const round = 3 << 51
	steps := x*(expSteps/math.Ln2) + round
	k := math.Float64bits(steps)
	r := x - (steps-round)*(math.Ln2/expSteps)
	coarse := math.Float64frombits(math.Float64bits(expTable[k%expSteps]) + k/expSteps<<52)
	return coarse * (1 + r + r*r*(1.0/2+r*(1.0/6)))
}

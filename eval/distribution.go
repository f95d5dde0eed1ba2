package eval

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Features holds a vector for each figure of a set.
type Features [][]float64

const (
	// neighbour is k: a real figure's neighbourhood reaches to its k-th nearest, as in Kynkäänniemi et al. (2019).
	neighbour = 3
	// FewestFigures is the size of the smallest set that has an FID, a precision and a recall.
	FewestFigures = neighbour + 1
)

// Frechet is the Fréchet distance between the normal distributions that fit two sets.
func Frechet(a, b Features) float64 {
	meanA, spreadA := a.centred()
	meanB, spreadB := b.centred()
	// With Σ = SᵀS, the trace of √(Σa Σb) is the sum of the singular values of
	// Sa Sbᵀ. That matrix has a row for each figure, not for each feature.
	var product mat.Dense
	product.Mul(spreadA, spreadB.T())
	var svd mat.SVD
	if !svd.Factorize(&product, mat.SVDNone) {
		return math.NaN()
	}
	gap, sizeA, sizeB := floats.Distance(meanA, meanB, 2), mat.Norm(spreadA, 2), mat.Norm(spreadB, 2)
	return max(0, gap*gap+sizeA*sizeA+sizeB*sizeB-2*floats.Sum(svd.Values(nil)))
}

// centred returns the mean, and a matrix S such that SᵀS is the covariance.
func (f Features) centred() (mean []float64, spread *mat.Dense) {
	mean, spread = make([]float64, len(f[0])), mat.NewDense(len(f), len(f[0]), nil)
	for _, row := range f {
		floats.AddScaled(mean, 1/float64(len(f)), row)
	}
	for i, row := range f {
		floats.Scale(1/math.Sqrt(float64(len(f)-1)), floats.SubTo(spread.RawRowView(i), row, mean))
	}
	return mean, spread
}

// FID is [Frechet] with a jackknife's interval, from leaving out each tenth of
// both sets in turn. That covers chance, but not the bias of a small sample.
func FID(genuine, generated Features) Figure {
	groups := min(10, len(genuine), len(generated))
	without := func(f Features, group int) (rest Features) {
		for i, row := range f {
			if i%groups != group {
				rest = append(rest, row)
			}
		}
		return rest
	}
	var partial []float64
	for group := range groups {
		partial = append(partial, Frechet(without(genuine, group), without(generated, group)))
	}
	distance, freedom := Frechet(genuine, generated), float64(groups-1)
	reach := distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(0.975) * math.Sqrt(freedom*stat.PopVariance(partial, nil))
	return Figure{Name: "FID", Distance: &distance, Low: max(0, distance-reach), High: distance + reach, N: len(generated)}
}

// PrecisionAndRecall are the GAG MCTS paper's: the share of generated figures in
// some real figure's neighbourhood, and of those neighbourhoods that hold one.
func PrecisionAndRecall(genuine, generated Features) (precision, recall Figure) {
	inside, covered := make([]float64, len(generated)), make([]float64, len(genuine))
	for i, centre := range genuine {
		var distances []float64
		for _, other := range genuine {
			distances = append(distances, floats.Distance(centre, other, 2))
		}
		slices.Sort(distances) // its own comes first
		for j, made := range generated {
			if floats.Distance(centre, made, 2) <= distances[neighbour] {
				inside[j], covered[i] = 1, 1
			}
		}
	}
	return Proportion("precision", floats.Sum(inside), len(inside)), Proportion("recall", floats.Sum(covered), len(covered))
}

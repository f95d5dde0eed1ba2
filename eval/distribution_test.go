package eval

import (
	"encoding/json"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

func normal(rng *rand.Rand, n, width int, mean, deviation float64) Features {
	f := make(Features, n)
	for i := range f {
		for range width {
			f[i] = append(f[i], mean+deviation*rng.NormFloat64())
		}
	}
	return f
}

func TestFrechetMatchesItsDefinition(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, width := range []int{4, 30} { // fewer features than figures, and more
		sets, want := []Features{normal(rng, 12, width, 0, 1), normal(rng, 9, width, 0.5, 2)}, 0.0
		var covariances [2]mat.SymDense
		var tables [2]*mat.Dense
		for i, f := range sets {
			tables[i] = mat.NewDense(len(f), width, slices.Concat(f...))
			stat.CovarianceMatrix(&covariances[i], tables[i], nil)
			want += covariances[i].Trace()
		}
		for j := range width {
			want += math.Pow(stat.Mean(mat.Col(nil, j, tables[0]), nil)-stat.Mean(mat.Col(nil, j, tables[1]), nil), 2)
		}
		var product mat.Dense
		var eigen mat.Eigen
		product.Mul(&covariances[0], &covariances[1])
		eigen.Factorize(&product, mat.EigenNone)
		for _, value := range eigen.Values(nil) {
			want -= 2 * real(cmplx.Sqrt(value))
		}
		if got := Frechet(sets[0], sets[1]); math.Abs(got-want) > 1e-4 || Frechet(sets[0], sets[0]) > 1e-9 {
			t.Errorf("width %d: got %v, want %v", width, got, want)
		}
	}
}

func TestFIDsIntervalCoversTheTruth(t *testing.T) {
	rng, covered := rand.New(rand.NewPCG(1, 2)), 0
	for range 200 {
		const truth = 2 * (2*2 + 1*1)
		if f := FID(normal(rng, 30, 2, 0, 1), normal(rng, 30, 2, 2, 2)); f.Low <= truth && truth <= f.High {
			covered++
		}
	}
	if covered < 180 || covered > 198 {
		t.Errorf("%d of 200 intervals", covered)
	}
}

func TestPrecisionAndRecall(t *testing.T) {
	// The neighbourhoods reach 3, 2, 2, 3 and 99.
	precision, recall := PrecisionAndRecall(Features{{0}, {1}, {2}, {3}, {100}}, Features{{-3}, {-3.5}, {199}, {200}})
	if precision.Percent != 50 || recall.Percent != 40 {
		t.Errorf("got %v and %v", precision, recall)
	}
}

func TestADistanceHasNoPercentageInJSON(t *testing.T) {
	got, err := json.Marshal([]Figure{{Name: "FID", Distance: new(2.5)}, {Name: "valid"}})
	if want := `[{"name":"FID","low":0,"high":0,"n":0,"distance":2.5},{"name":"valid","percent":0,"low":0,"high":0,"n":0}]`; string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestGroupsMayShareAFiguresName(t *testing.T) {
	var table strings.Builder
	err := WriteGroups(&table, "", []Row{
		{Model: "one", Figures: []Figure{{Group: "A", Name: "FID", Distance: new(0.25), Low: 0.125, High: 0.5, N: 9}}},
		{Method: "two", Figures: []Figure{{Group: "B", Name: "FID", Distance: new(25.0), Low: 20, High: 30, N: 9}}},
	})
	const want = "(95% interval) A FID n = 9 one 0.250 (0.125–0.500) B FID n = 9 two 25.0 (20.0–30.0)"
	if got := strings.Join(strings.Fields(table.String()), " "); got != want {
		t.Errorf("got %q, %v", got, err)
	}
}

// Package backendtest is the suite that every [tensor.Backend] must pass: the
// cases of package conformance and many more like them, views against a plain
// oracle, and a few training steps of each model.
package backendtest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gestalt/gestalt/internal/reference"
	"github.com/gestalt/gestalt/tensor"
	"github.com/gestalt/gestalt/tensor/conformance"
)

// Run holds a float32 backend to the CPU's plain Go kernels. It changes the
// kernel path for a while, so no other test may run meanwhile.
func Run(t *testing.T, b tensor.Backend) {
	t.Run("elementwise views", func(t *testing.T) { elementwiseMethodsTakeAnyViews(t, b) })
	t.Run("summed views", func(t *testing.T) { sumTakesAnyViews(t, b) })
	t.Run("methods", func(t *testing.T) {
		check(t, b, slices.Concat(conformance.Methods, []conformance.Case{conformance.Repeats(8), manyAxes}, random(24, method)))
	})
	runProducts(t, b, func(gradients, losses [][]float32) [][]float32 { return append(gradients, losses...) }, conformance.Tolerance)
}

// RunRounded is the part of [Run] that bears on a backend whose products round their operands.
// Rounding may flip a ReLU or the choice of a code, so of training it compares only the losses.
func RunRounded(t *testing.T, b tensor.Backend) {
	runProducts(t, b, func(_, losses [][]float32) [][]float32 { return losses }, 1e-2)
}

func runProducts(t *testing.T, b tensor.Backend, compared func(gradients, losses [][]float32) [][]float32, tolerance float64) {
	t.Run("products", func(t *testing.T) { check(t, b, slices.Concat(conformance.Products, random(40, product))) })
	for _, m := range Models {
		t.Run(m.Name, func(t *testing.T) {
			results := func(b tensor.Backend) [][]float32 { return compared(m.train(b)) }
			if err := conformance.Compare(results(b), inPlainGo(t, results), tolerance); err != nil {
				t.Error(err)
			}
		})
	}
}

func check(t *testing.T, b tensor.Backend, cases []conformance.Case) {
	for _, c := range cases {
		if err := conformance.Compare(c.Results(b), inPlainGo(t, c.Results), conformance.Tolerance); err != nil {
			t.Errorf("%s: %v", c.Name, err)
		}
	}
}

func inPlainGo(t *testing.T, results func(tensor.Backend) [][]float32) (want [][]float32) {
	reference.OnPath(t, "go", func() { want = results(tensor.CPU{}) })
	return want
}

// dice choose a case's sizes.
type dice struct{ *rand.Rand }

func (d dice) of(choices ...int) int { return choices[d.IntN(len(choices))] }
func (d dice) coin() bool            { return d.IntN(2) == 0 }

func random(n int, run func(*conformance.Trial, dice)) (cases []conformance.Case) {
	for seed := range uint64(n) {
		cases = append(cases, conformance.Case{Name: fmt.Sprint("seed ", seed), Run: func(t *conformance.Trial) {
			run(t, dice{rand.New(rand.NewPCG(seed, 0))})
		}})
	}
	return cases
}

func method(t *conformance.Trial, d dice) {
	t.Sums(d.of(1, 2, 5), d.of(1, 3, 64, 530), d.of(1, 2, 9, 40))
	t.Lookups(d.of(1, 7, 600), d.of(0, 1, 32, 33), d.of(0, 1, 32, 90))
	t.Rows(d.of(0, 1, 8, 33), d.of(1, 2, 32, 100))
	t.Updates(d.of(0, 1, 255), d.of(3, 20_000))
	queries := d.of(1, 5, 17)
	keys := d.of(1, queries, queries+6)
	t.Attend(d.of(1, 3), d.of(1, 2), queries, keys, d.of(1, 4, 8, 12, 16, 33, 64, 256), keys >= queries && d.coin(), d.coin())
}

func product(t *conformance.Trial, d dice) {
	f := []tensor.Unary{tensor.Identity, tensor.ReLU, tensor.GELU, tensor.Tanh}[d.IntN(4)]
	batch := [][]int{nil, nil, {1}, {3}}[d.IntN(4)]
	t.Product(batch, d.of(0, 1, 7, 32, 68, 130), d.of(1, 3, 16, 64, 67), d.of(0, 1, 5, 16, 64, 100, 580), d.coin(), d.coin(), f)
	size := d.of(1, 2, 3, 4, 5)
	window := tensor.Window{Stride: d.of(1, 2, 3), Pad: d.of(0, 1, 2)}
	t.Convolve(d.of(1, 2), size+d.of(0, 1, 4), size+d.of(0, 3, 12), d.of(1, 3, 4, 24), d.of(1, 5, 8), size, window, f)
}

// manyAxes has eight that no walk can merge: more than a kernel is likely to loop over.
var manyAxes = conformance.Case{Name: "many axes", Run: func(t *conformance.Trial) {
	x := t.Tensor(slices.Repeat([]int{2}, 8)...)
	t.Zip(tensor.Sub, t.Like(x), x, x.Permute(7, 6, 5, 4, 3, 2, 1, 0))
}}

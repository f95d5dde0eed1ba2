// Package conformance holds a [tensor.Backend] to the CPU's results. It needs
// no test binary, so a device can check itself as it opens.
package conformance

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gestalt/gestalt/tensor"
)

// A Case calls a backend's methods on tensors from a [Trial].
type Case struct {
	Name string
	Run  func(*Trial)
}

// A Trial is one run of a case. Every tensor that it makes is compared
// afterwards, inputs too, and so are guard elements on both sides of it.
type Trial struct {
	tensor.Backend
	Rand *rand.Rand // the same on every backend
	made []*tensor.Tensor
}

const (
	guards = 4
	// Tolerance allows for float32 sums taken in another order.
	Tolerance = 1e-4
)

// Tensor returns multiples of 1/128 between -1 and 1. Those are exact in
// bfloat16, so a product of two such tensors is the same at any precision.
func (t *Trial) Tensor(shape ...int) *tensor.Tensor {
	size := tensor.Shape(shape).Size()
	values := make([]float32, size+2*guards)
	for i := range values {
		values[i] = float32(t.Rand.IntN(257)-128) / 128
	}
	whole := tensor.FromFloats(t.Backend, values, len(values))
	t.made = append(t.made, whole)
	return whole.Narrow(0, guards, size).Reshape(shape...)
}

// Like is [Trial.Tensor] in the shape of x.
func (t *Trial) Like(x *tensor.Tensor) *tensor.Tensor { return t.Tensor(x.Shape()...) }

// Indices returns n integers from lo up to, but not including, hi.
func (t *Trial) Indices(n, lo, hi int) *tensor.Tensor {
	values := make([]int, n)
	for i := range values {
		values[i] = lo + t.Rand.IntN(hi-lo)
	}
	indices := tensor.New(t.Backend, tensor.Int32, n).SetInts(values)
	t.made = append(t.made, indices)
	return indices
}

// Results returns the elements of each tensor of the case, once b has run it.
func (c Case) Results(b tensor.Backend) (results [][]float32) {
	t := &Trial{Backend: b, Rand: rand.New(rand.NewPCG(1, 2))}
	c.Run(t)
	for _, x := range t.made {
		if x.DType() == tensor.Float32 {
			results = append(results, x.Floats())
			continue
		}
		values := make([]float32, x.Size())
		for i, n := range x.Ints() {
			values[i] = float32(n)
		}
		results = append(results, values)
	}
	return results
}

// Check runs the case on b and on the CPU, and describes the first difference.
func (c Case) Check(b tensor.Backend) error {
	if err := Compare(c.Results(b), c.Results(tensor.CPU{}), Tolerance); err != nil {
		return fmt.Errorf("%s: %w", c.Name, err)
	}
	return nil
}

// Compare requires each element to be within tolerance·(1 + |want| + the mean
// of |want| over its tensor): a sum's error goes with its terms, even if they cancel.
func Compare(got, want [][]float32, tolerance float64) error {
	if !slices.EqualFunc(got, want, func(g, w []float32) bool { return len(g) == len(w) }) {
		return fmt.Errorf("the %d tensors differ in number or size from the %d wanted", len(got), len(want))
	}
	for i := range want {
		var mean float64
		for _, w := range want[i] {
			if size := math.Abs(float64(w)); size < math.Inf(1) {
				mean += size / float64(len(want[i]))
			}
		}
		for j := range want[i] {
			g, w := float64(got[i][j]), float64(want[i][j])
			if g != w && !(math.Abs(g-w)/(1+mean+math.Abs(w)) <= tolerance) {
				return fmt.Errorf("element %d of tensor %d is %v, want %v", j, i, got[i][j], want[i][j])
			}
		}
	}
	return nil
}

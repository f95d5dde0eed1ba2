package autograd_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	. "github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/internal/reference"
	"github.com/gestalt/gestalt/tensor"
)

var cpu tensor.CPU

// wave returns the irregular values that ops.py computes too.
func wave(phase int, shape ...int) *tensor.Tensor {
	values := make([]float32, tensor.Shape(shape).Size())
	for i := range values {
		values[i] = float32(math.Sin(0.37*float64((i+1)*(i+1)) + float64(phase)))
	}
	return tensor.FromFloats(cpu, values, shape...)
}

func waves(shapes shapes) (inputs []*tensor.Tensor) {
	for i, shape := range shapes {
		inputs = append(inputs, wave(i, shape...))
	}
	return inputs
}

// probe is the gradient that tests send back through a result.
func probe(y *Var) *tensor.Tensor { return wave(-1, y.Shape()...) }

// dirtyTape returns a tape whose memory is NaN, to expose results that are not wholly written.
func dirtyTape(mode Mode) *Tape {
	tape := NewTape(cpu, mode)
	for i := range 64 {
		cpu.Fill(tape.New(64+i/48*64), float32(math.NaN()))
	}
	tape.Reset()
	return tape
}

// apply runs f on inputs, which are parameters, with the same dropout every time.
func (f op) apply(tape *Tape, inputs []*tensor.Tensor) *Var {
	tape.Rand = rand.New(rand.NewPCG(1, 2))
	var x vars
	for _, input := range inputs {
		x = append(x, tape.Param(input))
	}
	return f(x)
}

// An outcome is an op's value and its inputs' gradients.
type outcome struct {
	value *tensor.Tensor
	grads []*tensor.Tensor
}

// outcome differentiates f in equal shares, so that later ones add to existing gradients.
func (f op) outcome(inputs []*tensor.Tensor, shares int) (o outcome) {
	tape := dirtyTape(Train)
	for range shares {
		y := f.apply(tape, inputs)
		tape.Backward(y.Dot(tape.Const(probe(y))).Scale(1 / float32(shares)))
		o.value = y.Value()
	}
	for _, input := range inputs {
		o.grads = append(o.grads, tape.Grad(input))
	}
	return o
}

func (o outcome) expect(t *testing.T, what string, want outcome) {
	t.Helper()
	reference.Close(t, what+": value", o.value, want.value, reference.Tolerance)
	for i := range want.grads {
		reference.Close(t, fmt.Sprint(what, ": gradient ", i), o.grads[i], want.grads[i], reference.Tolerance)
	}
}

// expectSlopes requires each gradient to lie between the finite differences on
// its two sides, which holds at a kink too.
func (f op) expectSlopes(t *testing.T, inputs []*tensor.Tensor) {
	t.Helper()
	const step, tolerance = 1.0 / 512, 3e-3
	tape := NewTape(cpu, Train)
	weights := probe(f.apply(tape, inputs)).Floats()
	loss := func() (sum float64) {
		tape.Reset()
		for i, y := range f.apply(tape, inputs).Floats() {
			sum += float64(y) * float64(weights[i])
		}
		return sum
	}
	centre := loss()
	for i, grad := range f.outcome(inputs, 1).grads {
		values := inputs[i].Floats()
		for j, got := range grad.Floats() {
			slope := func(shift float32) float64 {
				defer func(before float32) { values[j] = before; inputs[i].SetFloats(values) }(values[j])
				values[j] += shift
				inputs[i].SetFloats(values)
				return (loss() - centre) / float64(shift)
			}
			left, right := slope(-step), slope(step)
			if !(math.Abs(float64(got)-(left+right)/2) <= math.Abs(right-left)/2+tolerance*(1+math.Abs(left))) {
				t.Fatalf("input %d, element %d: the gradient is %v, but the slopes are %v and %v", i, j, got, left, right)
			}
		}
	}
}

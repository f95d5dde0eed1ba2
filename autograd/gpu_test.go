package autograd_test

import (
	"testing"

	. "github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/cuda"
	"github.com/gestalt/gestalt/internal/cudatest"
	"github.com/gestalt/gestalt/tensor"
)

// The other tests hold the CPU's outcome of each row to PyTorch's.
func TestOpsMatchOnTheGPU(t *testing.T) {
	gpu := cudatest.Open(t).Backend(cuda.FP32)
	for _, r := range table {
		var inputs []*tensor.Tensor
		for _, x := range waves(r.shapes) {
			inputs = append(inputs, tensor.FromFloats(gpu, x.Floats(), x.Shape()...))
		}
		tape, got := NewTape(gpu, Train), outcome{}
		for range 2 { // the second half adds to the first's gradients
			y := r.op.apply(tape, inputs)
			tape.Backward(y.Dot(tape.Const(beside(y, probe(y)))).Scale(0.5))
			got.value = y.Value()
		}
		for _, x := range inputs {
			got.grads = append(got.grads, tape.Grad(x))
		}
		got.expect(t, r.name, r.op.outcome(waves(r.shapes), 1))
	}
}

package autograd_test

import (
	"fmt"
	"sync"
	"testing"

	. "github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/internal/reference"
	"github.com/gestalt/gestalt/tensor"
)

// weighted are products large enough for their weights to be packed.
var weighted = []row{
	{"Linear", shapes{{40, 64}, {64, 96}}, linear.bare},
	{"Linear/views", shapes{{40, 64}, {128, 64}}, func(x vars) *Var {
		top, bottom := x[1].Narrow(0, 0, 64), x[1].Narrow(0, 64, 64)
		return x[0].MatMul(top).Add(x[0].MatMul(bottom)).Add(x[0].MatMul(top.T()))
	}},
	{"Conv", shapes{{2, 6, 6, 8}, {3, 3, 8, 24}}, conv(1, 1).bare},
	{"Conv/tied", shapes{{2, 6, 6, 8}, {4, 4, 8, 8}}, func(x vars) *Var {
		return deconv(1, 1).bare(vars{conv(2, 1).bare(x).Scale(0.1), x[1]})
	}},
	{"ConvTransposed", shapes{{2, 6, 6, 8}, {4, 4, 24, 8}}, deconv(2, 1).bare},
}

// unpacked is the outcome with copies of the inputs, for which nothing is kept packed.
func (f op) unpacked(inputs []*tensor.Tensor) outcome {
	return op(func(x vars) *Var { return f(vars{x[0].Scale(1), x[1].Scale(1)}) }).outcome(inputs, 1)
}

func TestPackedWeightsFollowEveryWrite(t *testing.T) {
	writes := []func(w, other *tensor.Tensor){
		func(w, _ *tensor.Tensor) { cpu.Fill(w.Narrow(-1, 1, 1), 2) },
		func(w, other *tensor.Tensor) { cpu.Zip(tensor.Sub, w, w, other) },
		func(w, other *tensor.Tensor) { cpu.Copy(w.T(), other.T()) },
		func(w, _ *tensor.Tensor) { cpu.Map(tensor.Tanh, w, w) },
		func(w, other *tensor.Tensor) { cpu.MapGrad(tensor.ReLU, w, w, other) },
		func(w, other *tensor.Tensor) { cpu.MulAdd(w, w, other, other) },
		func(w, _ *tensor.Tensor) { cpu.Affine(w, w, 0.5, 0.1) },
		func(w, other *tensor.Tensor) { w.SetFloats(other.Floats()) },
		func(w, _ *tensor.Tensor) { cpu.Bernoulli(w, 0.5, 0.3, 1) },
		func(w, other *tensor.Tensor) { cpu.Sum(w, other, other) },
		func(w, other *tensor.Tensor) {
			cpu.ScatterAdd(w, other.Narrow(0, 0, 1), tensor.New(cpu, tensor.Int32, 1))
		},
		func(w, other *tensor.Tensor) {
			cpu.MatMul(w.Reshape(-1, 8), other.Reshape(-1, 8), wave(0, 8, 8), tensor.Epilogue{})
		},
		func(w, other *tensor.Tensor) {
			zeros := func() *tensor.Tensor { return tensor.New(cpu, tensor.Float32, w.Shape()...) }
			cpu.Adam(w, zeros(), zeros(), other, tensor.Adam{Rate: 0.1, Epsilon: 1e-8, GradScale: 1, Step: 1})
		},
	}
	for _, r := range weighted {
		inputs := waves(r.shapes)
		r.op.outcome(inputs, 2)
		for i, write := range writes {
			write(inputs[1], wave(5, r.shapes[1]...))
			r.op.outcome(inputs, 2).expect(t, fmt.Sprint(r.name, " after write ", i), r.op.unpacked(inputs))
		}
	}
}

func TestPackedWeightsFollowThePathAndThePrecision(t *testing.T) {
	for _, r := range weighted {
		inputs := waves(r.shapes)
		reference.OnEveryPath(t, func(t *testing.T) {
			r.op.outcome(inputs, 2).expect(t, r.name, r.op.unpacked(inputs))
			rounded := NewTape(tensor.CPU{Precision: tensor.BF16}, Infer)
			reference.Close(t, r.name+" in bfloat16", r.op.apply(rounded, inputs).Value(), r.op.apply(rounded, waves(r.shapes)).Value(), reference.Tolerance)
		})
	}
}

func TestGoroutinesShareWeights(t *testing.T) {
	var group sync.WaitGroup
	for _, r := range weighted {
		want, inputs := r.op.unpacked(waves(r.shapes)), waves(r.shapes)
		for range 8 {
			group.Go(func() { r.op.outcome(inputs, 4).expect(t, r.name, want) })
		}
	}
	group.Wait()
}

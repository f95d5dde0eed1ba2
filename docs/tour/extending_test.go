package tour

import (
	"fmt"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/eval/inspect"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/tensor"
	"github.com/gestalt/gestalt/train"
)

// swish is y = x·σ(x), whose slope is σ + y·(1 - σ).
func swish(x *autograd.Var) *autograd.Var {
	t, b := x.Tape(), x.Tape().Backend()
	sigma, y := t.New(x.Shape()...), t.New(x.Shape()...)
	b.Map(tensor.Sigmoid, sigma, x.Value())
	b.Zip(tensor.Mul, y, x.Value(), sigma)
	return t.Record("Swish", y, []*autograd.Var{x}, func(dy *tensor.Tensor) {
		slope := t.New(x.Shape()...)
		b.Affine(slope, sigma, -1, 1)
		b.MulAdd(slope, y, slope, sigma)
		b.Zip(tensor.Mul, dy, dy, slope)
		x.Accumulate(dy)
	})
}

func Example_op() {
	x := tensor.FromFloats(tensor.CPU{}, []float32{-2, 0, 1}, 3)
	tape := autograd.NewTape(tensor.CPU{}, autograd.Train)
	tape.Backward(swish(tape.Param(x)).Sum())
	fmt.Printf("derived  %.2f\n", tape.Grad(x).Floats())

	nudged := func(by float32) *autograd.Var { return swish(tape.Const(x).Affine(1, by)) }
	fmt.Printf("measured %.2f\n", nudged(0.01).Sub(nudged(-0.01)).Scale(1/0.02).Floats())
	// Output:
	// derived  [-0.09 0.50 0.93]
	// measured [-0.09 0.50 0.93]
}

// A gated layer lets one projection of its input open and close another.
type gated struct {
	path        string
	gate, value *nn.Linear
	gain        *nn.Param // [out]
}

func newGated(s nn.Scope, in, out int) *gated {
	gate, value := nn.NewLinear(s.In("gate"), in, out), nn.NewLinear(s.In("value"), in, out)
	return &gated{s.Path(), gate, value, s.Param("gain", nn.Constant(1), out)}
}

func (g *gated) Forward(x *autograd.Var) *autograd.Var {
	t := x.Tape()
	return t.Layer(g.path, func() *autograd.Var {
		return swish(g.gate.Forward(x)).Mul(g.value.Forward(x)).Mul(g.gain.On(t))
	})
}

func Example_layer() {
	scope := nn.NewScope(tensor.CPU{}, seeded())
	model := nn.Sequence{newGated(scope.In("gated"), 2, 8), nn.NewLinear(scope.In("out"), 8, 2)}
	forward := func(t *autograd.Tape) *autograd.Var {
		return model.Forward(t.Input([]float32{0, 0, 0, 1, 1, 0, 1, 1}, 4, 2))
	}

	adam, tape := train.NewAdam(scope.Params(), train.AdamConfig{}), autograd.NewTape(tensor.CPU{}, autograd.Train)
	for range 100 {
		tape.Backward(nn.CrossEntropy(forward(tape), []int{0, 1, 1, 0}))
		check(adam.Update(tape, 0.05))
		tape.Reset()
	}
	fmt.Println("exclusive or:", forward(tape).ArgMax().Ints())

	for _, layer := range inspect.Record(tensor.CPU{}, scope.Params(), forward).Layers {
		fmt.Println(layer.Name, layer.Shape, layer.TotalParams, "parameters,", layer.FLOPs, "FLOPs")
	}
	// Output:
	// exclusive or: [0 1 1 0]
	// (model) [4 2] 74 parameters, 384 FLOPs
	// gated [4 8] 56 parameters, 256 FLOPs
	// gated.gate [4 8] 24 parameters, 128 FLOPs
	// gated.value [4 8] 24 parameters, 128 FLOPs
	// out [4 2] 18 parameters, 128 FLOPs
}

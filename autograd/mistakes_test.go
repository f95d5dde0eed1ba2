package autograd_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/internal/reference"
	"github.com/gestalt/gestalt/tensor"
)

func argMax(x vars) *Var {
	x[0].ArgMax()
	return nil
}

func TestShapeMistakesNameTheOpAndTheShapes(t *testing.T) {
	for _, r := range []row{
		{"Add", shapes{{2, 3}, {4}}, binary((*Var).Add)},
		{"Sub", shapes{{2, 3}, {3, 2}}, binary((*Var).Sub)},
		{"Mul", shapes{{0}, {2}}, binary((*Var).Mul)},
		{"Div", shapes{{2}, {3}}, binary((*Var).Div)},
		{"MulAdd", shapes{{2}, {2}, {3}}, mulAdd},
		{"Dot", shapes{{3}, {3, 1}}, binary((*Var).Dot)},
		{"StraightThrough", shapes{{3}, {1}}, binary((*Var).StraightThrough)},
		{"Linear", shapes{{2, 3}, {4, 5}}, linear.bare},
		{"Linear", shapes{{2, 3}, {3, 3}, {2}, {2, 3}}, linear.fused(tensor.ReLU)},
		{"Linear", shapes{{2, 3}, {3, 3}, {3}, {3}}, linear.fused(tensor.ReLU)},
		{"MatMul", shapes{{2, 2, 3}, {2, 4, 5}}, binary((*Var).MatMul)},
		{"Conv", shapes{{1, 4, 4, 2}, {3, 3, 1, 2}}, conv(1, 0).bare},
		{"Conv", shapes{{1, 2, 2, 1}, {3, 3, 1, 2}}, conv(2, 0).bare},
		{"Conv", shapes{{1, 4, 4, 1}, {3, 3, 1, 2}}, conv(0, 0).bare},
		{"ConvTransposed", shapes{{1, 4, 4, 1}, {3, 3, 1, 2}}, deconv(1, 0).bare},
		{"Attention", shapes{{1, 2, 4}, {1, 3, 6}, {1, 3, 6}}, attention(2, Mask{})},
		{"Attention", shapes{{1, 2, 4}, {1, 2, 4}, {1, 2, 4}}, attention(3, Mask{})},
		{"Attention", shapes{{1, 3, 4}, {1, 2, 4}, {1, 2, 4}}, attention(2, Mask{Causal: true})},
		{"Attention", shapes{{1, 3, 4}, {1, 0, 4}, {1, 0, 4}}, attention(2, Mask{})},
		{"LayerNorm", shapes{{2, 3}, {2}, {2}}, layerNorm},
		{"BatchNorm", shapes{{2, 3}, {3}, {2}}, batchNorm},
		{"BatchNorm", shapes{{0, 3}}, func(x vars) *Var { return batchNorm(vars{x[0], x[0].Sum(0), x[0].Sum(0)}) }},
		{"Attention", shapes{{1, 2, 4}, {3, 2}}, func(x vars) *Var { return Attention(x[0], x[0], x[0], 1, Mask{Bias: x[1].Value()}) }},
		{"Attention", shapes{{1, 2, 4}, {2}}, func(x vars) *Var {
			return Attention(x[0], x[0], x[0], 1, Mask{Bias: x[1].Tape().Indices([]int{0, 1}, 2)})
		}},
		{"ArgMax", shapes{{}}, argMax},
		{"ArgMax", shapes{{3, 0}}, argMax},
		{"CrossEntropy", shapes{{}}, func(x vars) *Var { return x[0].CrossEntropy(x[0].Tape().Indices([]int{0})) }},
		{"Concat", shapes{{2, 3}, {3, 2}}, func(x vars) *Var { return Concat(0, x...) }},
		{"Reshape", shapes{{2, 3}, {4}}, func(x vars) *Var { return x[0].Reshape(x[1].Shape()...) }},
		{"Expand", shapes{{2, 3}, {3}}, func(x vars) *Var { return x[0].Expand(x[1].Shape()...) }},
		{"Narrow", shapes{{2, 3}}, func(x vars) *Var { return x[0].Narrow(1, 2, 2) }},
		{"Permute", shapes{{2, 3}}, func(x vars) *Var { return x[0].Permute(1, 1) }},
		{"CrossEntropy", shapes{{2, 3}}, crossEntropy(0, 3)},
		{"Gather", shapes{{2, 3}, {4}}, func(x vars) *Var { return x[0].Gather(x[1].Value()) }},
	} {
		message := reference.Panic(t, r.name+" on ", func() { r.op.apply(NewTape(cpu, Train), waves(r.shapes)) })
		named := 0
		for _, shape := range r.shapes {
			if strings.Contains(message, fmt.Sprint(shape)) {
				named++
			}
		}
		if named < min(2, len(r.shapes)) {
			t.Errorf("%q does not name the shapes %v", message, r.shapes)
		}
	}
}

func TestMisusedTapesPanic(t *testing.T) {
	for want, misuse := range map[string]func(tape *Tape, x *Var){
		"must be one number":        func(tape *Tape, x *Var) { tape.Backward(x) },
		"depends on no parameter":   func(tape *Tape, x *Var) { tape.Backward(x.Detach().Sum()) },
		"different tapes":           func(_ *Tape, x *Var) { x.Add(NewTape(cpu, Train).Const(wave(0, 3))) },
		"only float32":              func(tape *Tape, x *Var) { tape.Const(x.ArgMax()) },
		"set Tape.Rand":             func(_ *Tape, x *Var) { x.Dropout(0.5) },
		"arena took it back":        func(tape *Tape, x *Var) { tape.Reset(); x.Exp() },
		"chance of dropout is -0.5": func(_ *Tape, x *Var) { x.Dropout(-0.5) },
		"chance of dropout is 10":   func(_ *Tape, x *Var) { x.Dropout(10) },
		"Concat needs":              func(*Tape, *Var) { Concat(0) },
		"the images or the filter are empty": func(_ *Tape, x *Var) {
			conv(1, 0).bare(vars{x.Reshape(3, 1, 1, 1).Narrow(0, 0, 0), x.Reshape(1, 1, 1, 3)})
		},
		"a batch of 4 into parts of 0": func(tape *Tape, _ *Var) { tape.BackwardInParts(4, 0, nil) },
		"a batch of 0 into parts of 4": func(tape *Tape, _ *Var) { tape.BackwardInParts(0, 4, nil) },
		"already been through":         func(tape *Tape, x *Var) { tape.Backward(x.Sum()); tape.Backward(x.Mean()) },
	} {
		tape := NewTape(cpu, Train)
		reference.Panic(t, want, func() { misuse(tape, tape.Param(wave(0, 3)).Tanh()) })
	}
}

// Views of weights outlive the arena, so nothing else would stop their gradients from being lost.
func TestNothingTrackedOutlivesReset(t *testing.T) {
	tape := NewTape(cpu, Train)
	param := tape.Param(wave(0, 2, 2))
	view, loss := param.T(), param.Sum()
	tape.Reset()
	const stale = " was given a value from before the tape was reset"
	reference.Panic(t, "Exp"+stale, func() { param.Exp() })
	reference.Panic(t, "Exp"+stale, func() { view.Exp() })
	reference.Panic(t, "Backward"+stale, func() { tape.Backward(loss) })
}

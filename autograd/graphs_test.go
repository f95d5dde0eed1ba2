package autograd_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	. "github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/tensor"
)

// sumOfThree is an op of a user's, which passes one gradient to all its inputs.
func sumOfThree(x vars) *Var {
	sum := x[0].Detach().Add(x[1].Detach()).Add(x[2].Detach())
	return sum.Tape().Record("sumOfThree", sum.Value(), x[:3], func(dy *tensor.Tensor) {
		for _, input := range x[:3] {
			input.Accumulate(dy)
		}
	})
}

func vector(x *Var) *Var { return x.Select(0, 1) }
func image(x *Var) *Var  { return x.Reshape(1, 3, 3, 1) }

// links map four 3×3 matrices to one. Between them, they hand gradients on in every way there is.
var links = []op{
	binary((*Var).Add), binary((*Var).Sub), binary((*Var).Mul), mulAdd, sumOfThree,
	unary((*Var).T), unary((*Var).Tanh), unary((*Var).Softmax), unary((*Var).LogSoftmax), unary((*Var).Softplus),
	func(x vars) *Var { return x[0].Div(x[1].Square().Affine(1, 1)) },
	func(x vars) *Var { return x[0].Reshape(9).Reshape(3, 3).Expand(3, 3) },
	func(x vars) *Var { return x[0].Sum(0).Expand(3, 3) },
	func(x vars) *Var { return x[0].Unsqueeze(0).Sum(0) },
	func(x vars) *Var { return x[0].Add(x[1].Dot(x[2]).Tanh()) },
	func(x vars) *Var { return Concat(0, x[0], x[1]).Narrow(0, 2, 3) },
	func(x vars) *Var { return Concat(1, x[0].Narrow(1, 0, 0), x[1]) },
	func(x vars) *Var { return x[0].StraightThrough(x[0]).Dropout(0.2) },
	func(x vars) *Var { return x[0].Add(crossEntropy(2, -1, 0)(x[1:])) },
	gather([]int{2, 2, 0}, 3),
	func(x vars) *Var { return x[0].Linear(x[1], Epilogue{Residual: x[2]}) },
	func(x vars) *Var { return linear.fused(tensor.GELU)(vars{x[0], x[1], vector(x[2]), x[3]}) },
	func(x vars) *Var { return x[0].MatMul(x[1].Unsqueeze(0)).Select(0, 0) },
	func(x vars) *Var { return layerNorm(vars{x[0], vector(x[1]), vector(x[2])}) },
	func(x vars) *Var { return batchNorm(vars{x[0], vector(x[1]), vector(x[2])}) },
	func(x vars) *Var {
		return Attention(x[0].Unsqueeze(0), x[1].Unsqueeze(0), x[2].Unsqueeze(0), 1, Mask{Causal: true}).Select(0, 0)
	},
	func(x vars) *Var {
		pixels := image(x[0])
		return conv(1, 1)(pixels, x[1].Reshape(3, 3, 1, 1), Epilogue{Residual: pixels, Activation: tensor.Tanh}).Reshape(3, 3)
	},
}

// randomGraph returns a program in which values are used many times, often by one op.
func randomGraph(seed uint64) op {
	return func(values vars) *Var {
		rng := rand.New(rand.NewPCG(seed, 0))
		y := values[0].Mul(values[1])
		for range 7 {
			var x vars
			for range 4 {
				x = append(x, values[len(values)-1-rng.IntN(min(len(values), 3))])
			}
			values = append(values, links[rng.IntN(len(links))](x))
		}
		return y.Add(values[2+rng.IntN(7)].Tanh()).Add(values[len(values)-1].Scale(0.25))
	}
}

func TestRandomGraphsMatchFiniteDifferences(t *testing.T) {
	for seed := range uint64(400) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { randomGraph(seed).expectSlopes(t, waves(shapes{{3, 3}, {3, 3}})) })
	}
}

func TestOneGradientMayGoToAnInputTwiceAndThenToAnother(t *testing.T) {
	op(func(x vars) *Var { return sumOfThree(vars{x[0], x[0], x[1]}) }).expectSlopes(t, waves(shapes{{3}, {3}}))
}

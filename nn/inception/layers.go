package inception

import (
	"slices"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/tensor"
)

// A conv is a convolution with its batch norm folded in, and then a ReLU.
type conv struct {
	height, width int
	weight        *tensor.Tensor // [height, width, in, out] if square, or else [height·width·in, out]
	bias          *tensor.Tensor
}

func (c conv) epilogue(t *autograd.Tape) autograd.Epilogue {
	return autograd.Epilogue{Bias: t.Const(c.bias), Activation: tensor.ReLU}
}

// shrink convolves with no padding.
func (c conv) shrink(x *autograd.Var, stride int) *autograd.Var {
	return x.Conv(x.Tape().Const(c.weight), tensor.Window{Stride: stride}, c.epilogue(x.Tape()))
}

// keep convolves with the padding that keeps the size.
func (c conv) keep(x *autograd.Var) *autograd.Var {
	t, axis := x.Tape(), 1
	if c.height == c.width {
		return x.Conv(t.Const(c.weight), tensor.Window{Stride: 1, Pad: c.width / 2}, c.epilogue(t))
	} else if c.height == 1 {
		axis = 2
	}
	// The engine's filters are square, so a row or a column is a product with its taps side by side.
	return autograd.Concat(3, shifts(x, axis, c.height*c.width)...).Linear(t.Const(c.weight), c.epilogue(t))
}

// shifts returns what each of an odd number of taps along an axis sees, with zeros past the edges.
func shifts(x *autograd.Var, axis, taps int) []*autograd.Var {
	border := x.Tape().Const(x.Tape().Zeros(x.Shape().With(axis, taps/2)...))
	padded, seen := autograd.Concat(axis, border, x, border), make([]*autograd.Var, taps)
	for i := range seen {
		seen[i] = padded.Narrow(axis, i, x.Dim(axis))
	}
	return seen
}

// averagePool is the mean of each 3×3 window, counting the zeros past the edges.
func averagePool(x *autograd.Var) *autograd.Var {
	for axis := 1; axis <= 2; axis++ {
		seen := shifts(x, axis, 3)
		x = seen[0].Add(seen[1]).Add(seen[2])
	}
	return x.Scale(1.0 / 9)
}

// maxPool is the greatest of each 3×3 window, at a stride of 2.
func maxPool(x *autograd.Var) *autograd.Var {
	greater := func(a, b *autograd.Var) *autograd.Var { return b.Sub(a).ReLU().Add(a) }
	for axis := 1; axis <= 2; axis++ {
		n := (x.Dim(axis) - 1) / 2
		inPairs := slices.Insert(x.Shape().With(axis, n), axis+1, 2)
		pairs, later := x.Narrow(axis, 0, 2*n).Reshape(inPairs...), x.Narrow(axis, 1, 2*n).Reshape(inPairs...)
		x = greater(greater(pairs.Select(axis+1, 0), pairs.Select(axis+1, 1)), later.Select(axis+1, 1))
	}
	return x
}

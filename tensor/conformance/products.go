package conformance

import (
	"slices"

	"github.com/gestalt/gestalt/tensor"
)

// Products covers matrix products and convolutions, in sizes that end inside a tile.
var Products = []Case{
	{"matrix products", func(t *Trial) {
		t.Product(nil, 68, 72, 76, false, false, tensor.GELU)
		t.Product(nil, 33, 18, 523, true, false, tensor.Identity)
		t.Product([]int{2}, 35, 21, 19, false, true, tensor.ReLU)
	}},
	{"convolutions", func(t *Trial) {
		t.Convolve(2, 9, 8, 4, 8, 4, tensor.Window{Stride: 2, Pad: 1}, tensor.ReLU)
		t.Convolve(1, 5, 6, 3, 5, 3, tensor.Window{Stride: 1, Pad: 1}, tensor.Sigmoid)
	}},
}

// LargeProduct has every length a little more than side.
func LargeProduct(side int) Case {
	return Case{"a large matrix product", func(t *Trial) { t.Product(nil, side+5, side, side+40, false, false, tensor.ReLU) }}
}

// epilogue returns one for dst, with some of its parts.
func (t *Trial) epilogue(dst *tensor.Tensor, f tensor.Unary) tensor.Epilogue {
	e := tensor.Epilogue{Activation: f, Addend: []*tensor.Tensor{nil, dst, t.Like(dst)}[t.Rand.IntN(3)]}
	if t.Rand.IntN(3) > 0 {
		e.Bias = t.Tensor(dst.Dim(-1))
	}
	if f == tensor.GELU {
		e.Slope = t.Like(dst)
	}
	return e
}

// Product multiplies [batch…, m, k] by [batch…, k, n]. Either may be stored
// transposed, and may have gaps between its rows.
func (t *Trial) Product(batch []int, m, n, k int, transposeA, transposeB bool, f tensor.Unary) {
	operand := func(rows, columns int, transposed bool) *tensor.Tensor {
		if transposed {
			rows, columns = columns, rows
		}
		gap := []int{0, 0, 1, 4}[t.Rand.IntN(4)]
		x := t.Tensor(append(slices.Clone(batch), rows, gap+columns)...).Narrow(-1, gap, columns)
		if transposed {
			return x.T()
		}
		return x
	}
	dst := t.Tensor(append(slices.Clone(batch), m, n)...)
	t.MatMul(dst, operand(m, k, transposeA), operand(k, n, transposeB), t.epilogue(dst, f))
}

// Convolve runs a convolution, its transpose and the gradient of its weights.
func (t *Trial) Convolve(batch, height, width, in, out, size int, w tensor.Window, f tensor.Unary) {
	side := func(n int) int { return (n+2*w.Pad-size)/w.Stride + 1 }
	x, weights, y := t.Tensor(batch, height, width, in), t.Tensor(size, size, in, out), t.Tensor(batch, side(height), side(width), out)
	forward, backward, dWeights := t.Like(y), t.Like(x), t.Like(weights)
	t.Conv(forward, x, weights, w, t.epilogue(forward, f))
	t.ConvTransposed(backward, y, weights, w, t.epilogue(backward, f))
	t.ConvWeightGrad(dWeights, x, y, w, t.epilogue(dWeights, tensor.Identity).Addend)
}

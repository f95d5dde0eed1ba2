package autograd

import (
	"fmt"

	"github.com/gestalt/gestalt/tensor"
)

// Conv returns e of the convolution of x [batch, height, width, in] with
// w [size, size, in, out].
func (x *Var) Conv(w *Var, window tensor.Window, e Epilogue) *Var {
	shape := convShape("Conv", x, w, window, 2, 3, func(n int) int {
		return (n + 2*window.Pad - w.Dim(0) + window.Stride) / window.Stride
	})
	b, image, weights := x.tape.backend, x.dense(), w.dense()
	forward := func(y *tensor.Tensor, finish tensor.Epilogue) { b.Conv(y, image, weights, window, finish) }
	return e.fuse("Conv", x, w, shape, forward, func(dy *tensor.Tensor) {
		if w.NeedsGrad() {
			dw, sofar := w.gradient()
			b.ConvWeightGrad(dw, image, dy, window, sofar)
		}
		if x.NeedsGrad() {
			dx, sofar := x.gradient()
			b.ConvTransposed(dx, dy, weights, window, tensor.Epilogue{Addend: sofar})
		}
	})
}

// ConvTransposed runs [Var.Conv] the other way round, and so enlarges
// x [batch, height, width, in] by the stride. Its weights are [size, size, out, in].
func (x *Var) ConvTransposed(w *Var, window tensor.Window, e Epilogue) *Var {
	shape := convShape("ConvTransposed", x, w, window, 3, 2, func(n int) int {
		return (n-1)*window.Stride + w.Dim(0) - 2*window.Pad
	})
	b, image, weights := x.tape.backend, x.dense(), w.dense()
	forward := func(y *tensor.Tensor, finish tensor.Epilogue) { b.ConvTransposed(y, image, weights, window, finish) }
	return e.fuse("ConvTransposed", x, w, shape, forward, func(dy *tensor.Tensor) {
		if w.NeedsGrad() {
			dw, sofar := w.gradient()
			b.ConvWeightGrad(dw, dy, image, window, sofar)
		}
		if x.NeedsGrad() {
			dx, sofar := x.gradient()
			b.Conv(dx, dy, weights, window, tensor.Epilogue{Addend: sofar})
		}
	})
}

// convShape checks the operands, given which axes of w are the channels in and
// out, and returns the shape of the result.
func convShape(op string, x, w *Var, window tensor.Window, in, out int, side func(int) int) tensor.Shape {
	if x.value.Rank() != 4 || w.value.Rank() != 4 || w.Dim(0) != w.Dim(1) || x.Dim(3) != w.Dim(in) {
		tensor.Misfit(op, "need images [batch, height, width, channels] and a square filter for those channels", x.Shape(), w.Shape())
	}
	if x.value.Size() == 0 || w.value.Size() == 0 {
		tensor.Misfit(op, "the images or the filter are empty", x.Shape(), w.Shape())
	}
	if window.Stride < 1 || window.Pad < 0 || min(side(x.Dim(1)), side(x.Dim(2))) < 1 {
		tensor.Misfit(op, fmt.Sprintf("stride %d and padding %d leave no image", window.Stride, window.Pad), x.Shape(), w.Shape())
	}
	return tensor.Shape{x.Dim(0), side(x.Dim(1)), side(x.Dim(2)), w.Dim(out)}
}

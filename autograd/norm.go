package autograd

import "github.com/gestalt/gestalt/tensor"

func requireChannels(op string, x, gain, bias *Var) {
	if channels := (tensor.Shape{x.Dim(-1)}); !gain.Shape().Equal(channels) || !bias.Shape().Equal(channels) {
		tensor.Misfit(op, "the gain and bias must match the last axis", x.Shape(), gain.Shape(), bias.Shape())
	}
}

// LayerNorm gives each run of the last axis zero mean and unit variance, then
// applies gain and bias.
func (x *Var) LayerNorm(gain, bias *Var, epsilon float32) *Var {
	requireChannels("LayerNorm", x, gain, bias)
	t, rows, gains := x.tape, x.dense(), gain.dense()
	y, stats := t.New(x.Shape()...), t.New(x.Shape().With(-1, 2)...)
	t.backend.LayerNorm(y, stats, rows, gains, bias.dense(), epsilon)
	return t.Record("LayerNorm", y, []*Var{x, gain, bias}, func(dy *tensor.Tensor) {
		dParams, width := t.New(2, x.Dim(-1)), x.Dim(-1)
		if x.grad != nil {
			t.backend.LayerNormGrad(x.grad, dParams, dy, rows, gains, stats, x.grad)
		} else {
			t.backend.LayerNormGrad(dy, dParams, dy, rows, gains, stats, nil)
			x.Accumulate(dy)
		}
		gain.Accumulate(dParams.Narrow(0, 0, 1).Reshape(width))
		bias.Accumulate(dParams.Narrow(0, 1, 1).Reshape(width))
	})
}

// BatchNorm gives each channel (the last axis) zero mean and unit variance over
// all the other axes, then applies gain and bias. It also returns the mean and
// the biased variance that it found.
func (x *Var) BatchNorm(gain, bias *Var, epsilon float32) (y *Var, mean, variance *tensor.Tensor) {
	requireChannels("BatchNorm", x, gain, bias)
	if x.value.Size() == 0 {
		tensor.Misfit("BatchNorm", "an empty batch has no mean", x.Shape())
	}
	t, channels, share := x.tape, gain.Shape(), x.tape.share
	perRow := float32(x.Dim(-1)) / float32(share.Whole(x.value.Size()))
	average := func(values, weights *tensor.Tensor) *tensor.Tensor {
		sum := t.sum(channels, values, weights)
		share.Sum(sum)
		return t.affine(sum, perRow, 0)
	}

	mean = average(x.value, nil)
	centred := t.zip(tensor.Sub, x.value, mean)
	variance = average(centred, centred)
	padded := t.affine(variance, 1, epsilon)
	deviation := t.apply(tensor.Sqrt, padded)
	scale, result := t.zip(tensor.Div, gain.value, deviation), t.New(x.Shape()...)
	t.backend.MulAdd(result, centred, scale, bias.value)

	return t.Record("BatchNorm", result, []*Var{x, gain, bias}, func(dy *tensor.Tensor) {
		total, moment := t.sum(channels, dy, nil), t.sum(channels, dy, centred)
		if x.NeedsGrad() {
			// dx = scale·(dy - its mean - centred·its slope against centred)
			weight := t.affine(scale, -perRow, 0)
			offset, slope := t.zip(tensor.Mul, total, weight), t.zip(tensor.Mul, t.zip(tensor.Div, moment, padded), weight)
			share.Sum(offset, slope)
			t.backend.MulAdd(dy, dy, scale, offset)
			t.backend.MulAdd(dy, centred, slope, dy)
			x.Accumulate(dy)
		}
		gain.Accumulate(t.zip(tensor.Div, moment, deviation))
		bias.Accumulate(total)
	}), mean, variance
}

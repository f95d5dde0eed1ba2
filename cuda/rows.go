package cuda

import "github.com/gestalt/gestalt/tensor"

// rowsOf counts the runs of the last axis.
func rowsOf(x *tensor.Tensor) int { return x.Shape()[:x.Rank()-1].Size() }

type argMaxArgs struct {
	dst, x        address
	rows, columns int32
}

// ArgMax implements [tensor.Backend].
func (b Backend) ArgMax(dst, x *tensor.Tensor) {
	d := b.device.lock()
	defer d.unlock()
	launch(d, "arg_max", warps(rowsOf(x)), argMaxArgs{d.at(dst), d.at(x), int32(rowsOf(x)), int32(x.Dim(-1))}, dst)
}

type softmaxArgs struct {
	dst, perRow, x, labels, fault address
	rows, columns                 int32
}

func (b Backend) softmax(kernel string, dst, perRow, x, labels *tensor.Tensor) {
	d := b.device.lock()
	defer d.unlock()
	args := softmaxArgs{d.at(dst), d.at(perRow), d.at(x), d.at(labels), 0, int32(rowsOf(x)), int32(x.Dim(-1))}
	if labels != nil {
		args.fault = d.faultWord()
	}
	launch(d, kernel, warps(rowsOf(x)), args, dst, perRow)
}

// Softmax implements [tensor.Backend].
func (b Backend) Softmax(dst, logSums, x *tensor.Tensor) { b.softmax("softmax", dst, logSums, x, nil) }

// CrossEntropy implements [tensor.Backend].
func (b Backend) CrossEntropy(losses, softmax, logits, labels *tensor.Tensor) {
	b.softmax("softmax", softmax, losses, logits, labels)
}

// CrossEntropyGrad implements [tensor.Backend].
func (b Backend) CrossEntropyGrad(dLogits, dLosses, softmax, labels *tensor.Tensor) {
	b.softmax("cross_entropy_grad", dLogits, dLosses, softmax, labels)
}

type layerNormArgs struct {
	dst, x, gain, stats, addend, dy address
	rows                            int32
	columns                         divisor
	share                           int32
	epsilon                         float32
}

func (d *Device) layerNorm(dst, x, gain, stats, addend, dy *tensor.Tensor, epsilon float32) layerNormArgs {
	return layerNormArgs{d.at(dst), d.at(x), d.at(gain), d.at(stats), d.at(addend), d.at(dy), int32(rowsOf(x)), by(x.Dim(-1)), termsPerThread, epsilon}
}

// LayerNorm implements [tensor.Backend].
func (b Backend) LayerNorm(dst, stats, x, gain, bias *tensor.Tensor, epsilon float32) {
	d := b.device.lock()
	defer d.unlock()
	launch(d, "layer_norm", warps(rowsOf(x)), d.layerNorm(dst, x, gain, stats, bias, nil, epsilon), dst, stats)
}

// LayerNormGrad implements [tensor.Backend]. It begins with dParams, since dx may be dy.
func (b Backend) LayerNormGrad(dx, dParams, dy, x, gain, stats, addend *tensor.Tensor) {
	d := b.device.lock()
	defer d.unlock()
	pieces := d.temporary(ceilDiv(rowsOf(x), termsPerThread), 2, x.Dim(-1))
	launch(d, "layer_norm_params", threads(pieces.Size()/2), d.layerNorm(pieces, x, nil, stats, nil, dy, 0), pieces)
	launch(d, "layer_norm_grad", warps(rowsOf(x)), d.layerNorm(dx, x, gain, stats, addend, dy, 0), dx)
	d.sum(dParams, pieces, nil)
}

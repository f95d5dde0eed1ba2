package cuda

import "github.com/gestalt/gestalt/tensor"

type sumArgs struct {
	dst, x, weights                   address
	count, length, width, pieceLength int32
	acrossBits, alongBits             int32
	strips, pieces                    divisor
}

// termsPerThread is how much of a long sum one thread takes.
const termsPerThread = 32

// Sum implements [tensor.Backend].
func (b Backend) Sum(dst, x, weights *tensor.Tensor) {
	defer b.device.lock().unlock()
	b.device.sum(dst, x, weights)
}

// sum takes the last run of summed axes, and then any others.
func (d *Device) sum(dst, x, weights *tensor.Tensor) {
	if x.Size() == 0 {
		d.elementwise(formula{operation: opFill}, dst)
		return
	}
	if x = d.compact(x); weights != nil {
		weights = d.compact(weights.Expand(x.Shape()...))
	}
	axes := tensor.Walk(dst.Expand(x.Shape()...), x)
	count, length, width := tensor.SummedRun(axes)
	if count*width == dst.Size() {
		d.sumMiddle(dst, x, weights, count, length, width)
		return
	}
	partial := d.temporary(count * width)
	d.sumMiddle(partial, x, weights, count, length, width)
	d.sum(tensor.SumsLeft(dst, partial, axes))
}

// sumMiddle adds up the middle axis of x·weights, seen as [count, length, width].
func (d *Device) sumMiddle(dst, x, weights *tensor.Tensor, count, length, width int) {
	acrossBits := min(log2(width), 5)
	alongBits := min(log2(length/4), log2(blockThreads)-acrossBits)
	strips, pieces, pieceLength, result := ceilDiv(width, 1<<acrossBits), 1, length, dst
	if long := termsPerThread << alongBits; length > 2*long {
		pieces, pieceLength = ceilDiv(length, long), long
		result = d.temporary(count, pieces, width)
	}
	launch(d, "sum", threads(count*pieces*strips<<(acrossBits+alongBits)), sumArgs{d.at(result), d.at(x), d.at(weights),
		int32(count), int32(length), int32(width), int32(pieceLength), int32(acrossBits), int32(alongBits), by(strips), by(pieces)}, result)
	if pieces > 1 {
		d.sumMiddle(dst, result, nil, count, pieces, width)
	}
}

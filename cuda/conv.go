package cuda

import "github.com/gestalt/gestalt/tensor"

type pixelGrid struct {
	gridHeight, gridWidth, window, channels divisor
	height, width, stride, pad              int32
}

// windows stops a square window at so many places, down and across, on each of some images.
func windows(images *tensor.Tensor, size int, w tensor.Window, down, across int) pixelGrid {
	return pixelGrid{by(down), by(across), by(size), by(images.Dim(3)), int32(images.Dim(1)), int32(images.Dim(2)), int32(w.Stride), int32(w.Pad)}
}

// patches is a matrix with a row for each window.
type patches struct {
	data                   address
	rows, columns, aligned int32
	grid                   pixelGrid
}

func (d *Device) patches(images *tensor.Tensor, size int, w tensor.Window, down, across int) patches {
	data, channels := d.at(images), images.Dim(3)
	return patches{data, int32(images.Dim(0) * down * across), int32(size * size * channels), aligned(data, channels), windows(images, size, w, down, across)}
}

func (b Backend) convolve(dst *tensor.Tensor, left patches, filter *tensor.Tensor, e tensor.Epilogue, place pixelGrid) {
	filter = filter.Reshape(int(left.columns), -1)
	multiplyTiles(b, "conv", product{dst, e, 1, int(left.rows), filter.Dim(1), filter.Dim(0), place}, left, filter)
}

// Conv implements [tensor.Backend].
func (b Backend) Conv(y, x, weights *tensor.Tensor, w tensor.Window, e tensor.Epilogue) {
	defer b.device.lock().unlock()
	b.convolve(y, b.device.patches(x, weights.Dim(0), w, y.Dim(1), y.Dim(2)), weights, e, pixelGrid{})
}

// ConvWeightGrad implements [tensor.Backend].
func (b Backend) ConvWeightGrad(dWeights, x, dy *tensor.Tensor, w tensor.Window, addend *tensor.Tensor) {
	defer b.device.lock().unlock()
	left := b.device.patches(x, dWeights.Dim(0), w, dy.Dim(1), dy.Dim(2))
	p := product{dst: dWeights, Epilogue: tensor.Epilogue{Addend: addend}, items: 1, rows: int(left.columns), columns: dy.Dim(3), depth: int(left.rows)}
	multiplyTiles(b, "conv_weight_grad", p, left, dy.Reshape(p.depth, p.columns))
}

type filterArgs struct {
	dst, weights          address
	in, out, stride, taps divisor
	size                  int32
}

// ConvTransposed implements [tensor.Backend]. Along each axis,
//
//	x[stride·q + r - pad] = Σₜ y[q - t]·weights[r + stride·t]
//
// which for all r below the stride at once is an ordinary convolution of y.
func (b Backend) ConvTransposed(x, y, weights *tensor.Tensor, w tensor.Window, e tensor.Epilogue) {
	d := b.device.lock()
	defer d.unlock()
	size, in, out, taps := weights.Dim(0), weights.Dim(2), weights.Dim(3), ceilDiv(weights.Dim(0), w.Stride)
	filter := d.temporary(taps, taps, out, w.Stride, w.Stride, in)
	launch(d, "transpose_filter", threads(filter.Size()), filterArgs{d.at(filter), d.at(weights), by(in), by(out), by(w.Stride), by(taps), int32(size)}, filter)

	// The first q that lands on x is pad/stride.
	crop := w.Pad % w.Stride
	down, across := ceilDiv(x.Dim(1)+crop, w.Stride), ceilDiv(x.Dim(2)+crop, w.Stride)
	left := d.patches(y, taps, tensor.Window{Stride: 1, Pad: taps - 1 - w.Pad/w.Stride}, down, across)
	b.convolve(x, left, filter, e, windows(x, w.Stride, tensor.Window{Stride: w.Stride, Pad: crop}, down, across))
}

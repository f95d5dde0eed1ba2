package cuda

import (
	"slices"

	"github.com/gestalt/gestalt/tensor"
)

// The operations of the elementwise kernel.
const (
	opFill int32 = iota
	opMap
	opMapGrad
	opZip
	opMulAdd
	opAffine
)

const maxAxes = 6

type formula struct {
	operation, function int32
	scale, shift        float32
}

type elementwiseArgs struct {
	operands [tensor.MaxOperands]address
	formula
	runs, rank int32
	axes       [maxAxes]struct {
		length  divisor
		strides [tensor.MaxOperands]int32
	}
}

// elementwise sets the first tensor from the rest, which it broadcasts.
func (d *Device) elementwise(f formula, tensors ...*tensor.Tensor) {
	args := elementwiseArgs{formula: f}
	for j, t := range tensors {
		args.operands[j], tensors[j] = d.origin(t), t.Expand(tensors[0].Shape()...)
	}
	if tensors[0].Size() > 0 {
		d.walk(args, tensors[0], len(tensors), tensor.Walk(tensors...))
	}
}

func (d *Device) walk(args elementwiseArgs, dst *tensor.Tensor, operands int, axes []tensor.Axis) {
	if len(axes) > maxAxes {
		for range axes[0].Length {
			d.walk(args, dst, operands, axes[1:])
			for j := range operands {
				args.operands[j] += address(4 * axes[0].Strides[j])
			}
		}
		return
	}
	last := len(axes) - 1
	inFours := true
	for j := range operands {
		inFours = inFours && axes[last].Strides[j] == 1 && aligned(args.operands[j], axes[last].Length) == 1 &&
			!slices.ContainsFunc(axes[:last], func(a tensor.Axis) bool { return a.Strides[j]%4 != 0 })
	}
	kernel, runs := "elementwise1", 1
	for i, a := range axes {
		if i == last && inFours {
			kernel, a = "elementwise4", tensor.Axis{Length: a.Length / 4, Strides: [...]int{4, 4, 4, 4}}
		}
		args.axes[last-i].length, runs = by(a.Length), runs*a.Length
		for j := range operands {
			args.axes[last-i].strides[j] = int32(a.Strides[j])
		}
	}
	args.runs, args.rank = int32(runs), int32(len(axes))
	launch(d, kernel, threads(runs), args, dst)
}

func mapping(f tensor.Unary) formula { return formula{operation: opMap, function: int32(f)} }

func (d *Device) copy(dst, x *tensor.Tensor) { d.elementwise(mapping(tensor.Identity), dst, x) }

func (b Backend) elementwise(f formula, tensors ...*tensor.Tensor) {
	defer b.device.lock().unlock()
	b.device.elementwise(f, tensors...)
}

// Fill implements [tensor.Backend].
func (b Backend) Fill(dst *tensor.Tensor, value float32) {
	b.elementwise(formula{operation: opFill, shift: value}, dst)
}

// Copy implements [tensor.Backend].
func (b Backend) Copy(dst, x *tensor.Tensor) { b.Map(tensor.Identity, dst, x) }

// Map implements [tensor.Backend].
func (b Backend) Map(f tensor.Unary, dst, x *tensor.Tensor) { b.elementwise(mapping(f), dst, x) }

// MapGrad implements [tensor.Backend].
func (b Backend) MapGrad(f tensor.Unary, dx, dy, saved *tensor.Tensor) {
	b.elementwise(formula{operation: opMapGrad, function: int32(f)}, dx, dy, saved)
}

// Zip implements [tensor.Backend].
func (b Backend) Zip(f tensor.Binary, dst, x, y *tensor.Tensor) {
	b.elementwise(formula{operation: opZip, function: int32(f)}, dst, x, y)
}

// MulAdd implements [tensor.Backend].
func (b Backend) MulAdd(dst, x, y, z *tensor.Tensor) {
	b.elementwise(formula{operation: opMulAdd}, dst, x, y, z)
}

// Affine implements [tensor.Backend].
func (b Backend) Affine(dst, x *tensor.Tensor, scale, shift float32) {
	b.elementwise(formula{operation: opAffine, scale: scale, shift: shift}, dst, x)
}

type bernoulliArgs struct {
	dst             address
	seed, threshold uint64
	size            int32
	value           float32
}

// Bernoulli implements [tensor.Backend].
func (b Backend) Bernoulli(dst *tensor.Tensor, chance float64, value float32, seed uint64) {
	d := b.device.lock()
	defer d.unlock()
	launch(d, "bernoulli", threads(dst.Size()), bernoulliArgs{d.at(dst), seed, uint64(chance * (1 << 32)), int32(dst.Size()), value}, dst)
}

type adamArgs struct {
	weight, mean, square, grad                   address
	size                                         int32
	gradScale, beta1, beta2, rate, epsilon, keep float32
}

// Adam implements [tensor.Backend].
func (b Backend) Adam(weight, mean, square, grad *tensor.Tensor, step tensor.Adam) {
	d := b.device.lock()
	defer d.unlock()
	rate, epsilon, keep := step.Factors()
	args := adamArgs{d.at(weight), d.at(mean), d.at(square), d.at(grad), int32(weight.Size()),
		float32(step.GradScale), float32(step.Beta1), float32(step.Beta2), rate, epsilon, keep}
	// Grids of few sizes let more updates share a launch.
	launch(d, "adam", blocks(min(1<<log2(weight.Size()/(4*blockThreads)), 2*d.info.Processors)), args, weight, mean, square)
}

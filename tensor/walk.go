package tensor

import "slices"

// MaxOperands is the most tensors that one elementwise operation takes.
const MaxOperands = 4

// An Axis is one loop over several tensors at once.
type Axis struct {
	Length  int
	Strides [MaxOperands]int
}

// Walk returns the fewest loops, outermost first, that visit tensors of one
// shape in row-major order: axes that follow on in every tensor are merged.
// There is always at least one. Only backends need it.
func Walk(tensors ...*Tensor) []Axis {
	shape := tensors[0].shape
	axes := make([]Axis, 0, len(shape)+1)
	for i, n := range shape {
		if n == 1 {
			continue
		}
		next, last := Axis{Length: n}, len(axes)-1
		follows := last >= 0
		for j, t := range tensors {
			next.Strides[j] = t.strides[i]
			follows = follows && axes[last].Strides[j] == n*t.strides[i]
		}
		if follows {
			axes[last] = Axis{axes[last].Length * n, next.Strides}
		} else {
			axes = append(axes, next)
		}
	}
	if len(axes) == 0 {
		axes = append(axes, Axis{1, [MaxOperands]int{1, 1, 1, 1}})
	}
	return axes
}

// SummedRun views a walk over a sum's result and its contiguous input as
// [count, length, width], where length is the last axis to be summed, or 1.
// Only backends need it.
func SummedRun(axes []Axis) (count, length, width int) {
	count, length, width = 1, 1, 1
	for _, a := range slices.Backward(axes) {
		switch {
		case length > 1:
			count *= a.Length
		case a.Strides[0] == 0:
			length = a.Length
		default:
			width *= a.Length
		}
	}
	return count, length, width
}

// SumsLeft returns the operands of the sum that remains once partial holds
// that of the [SummedRun].
func SumsLeft(dst, partial *Tensor, axes []Axis) (result, x, weights *Tensor) {
	var kept, all Shape
	last := 0
	for i, a := range axes {
		kept, all = append(kept, a.Length), append(all, a.Length)
		if a.Strides[0] == 0 {
			kept[i], last = 1, i
		}
	}
	return dst.Reshape(kept...), partial.Reshape(all.With(last, 1)...), nil
}

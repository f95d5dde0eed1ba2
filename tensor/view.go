package tensor

import (
	"fmt"
	"slices"
)

// Contiguous reports whether the elements lie in row-major order with no gaps.
func (t *Tensor) Contiguous() bool {
	step := 1
	for axis, n := range slices.Backward(t.shape) {
		if n > 1 && t.strides[axis] != step {
			return t.Size() == 0
		}
		step *= n
	}
	return true
}

// UnitStride reports whether neighbours along an axis are neighbours in memory.
func (t *Tensor) UnitStride(axis int) bool {
	return t.Dim(axis) <= 1 || t.strides[t.shape.Axis(axis)] == 1
}

// Whole reports whether t is contiguous and covers all that it is a view of.
func (t *Tensor) Whole() bool { return t.Size() == t.storage.size && t.Contiguous() }

// Shares reports whether two tensors are views of the same one.
func (t *Tensor) Shares(other *Tensor) bool { return t.storage == other.storage }

// Reshape views a contiguous tensor with another shape. One length may be -1,
// for whatever is left.
func (t *Tensor) Reshape(shape ...int) *Tensor {
	view := t.storage.view(t.offset, shape)
	resolved := view.shape
	if free := slices.Index(shape, -1); free >= 0 && resolved.Size() < 0 {
		resolved[free] = t.Size() / -resolved.Size()
	}
	if resolved.Size() != t.Size() || !resolved.valid() {
		Misfit("Reshape", "the sizes differ", t.shape, shape)
	}
	if !t.Contiguous() {
		Misfit("Reshape", "the tensor is not contiguous", t.shape, shape)
	}
	return view.rowMajor()
}

// Permute views t with its axes reordered: axis i of the result is axes[i] of t.
func (t *Tensor) Permute(axes ...int) *Tensor {
	view := t.storage.view(t.offset, axes)
	seen := 0
	for i, axis := range axes {
		axis = t.shape.Axis(axis)
		view.shape[i], view.strides[i] = t.shape[axis], t.strides[axis]
		seen |= 1 << axis
	}
	if len(axes) != t.Rank() || seen != 1<<t.Rank()-1 {
		Misfit("Permute", fmt.Sprintf("%v does not name each axis once", slices.Clone(axes)), t.shape)
	}
	return view
}

// alias returns a view like t, for the caller to change.
func (t *Tensor) alias() *Tensor {
	view := t.storage.view(t.offset, t.shape)
	copy(view.strides, t.strides)
	return view
}

// Transpose views t with two axes exchanged.
func (t *Tensor) Transpose(a, b int) *Tensor {
	a, b = t.shape.Axis(a), t.shape.Axis(b)
	view := t.alias()
	view.shape[a], view.shape[b] = t.shape[b], t.shape[a]
	view.strides[a], view.strides[b] = t.strides[b], t.strides[a]
	return view
}

// T views t with its last two axes exchanged.
func (t *Tensor) T() *Tensor { return t.Transpose(-2, -1) }

// Narrow views length positions of one axis, from start.
func (t *Tensor) Narrow(axis, start, length int) *Tensor {
	axis = t.shape.Axis(axis)
	if start < 0 || length < 0 || length > t.shape[axis]-start {
		Misfit("Narrow", fmt.Sprintf("axis %d has no range [%d, %d)", axis, start, start+length), t.shape)
	}
	view := t.alias()
	view.shape[axis] = length
	if view.Size() > 0 {
		view.offset += start * t.strides[axis]
	}
	return view
}

// Expand views t as broadcast to a larger shape.
func (t *Tensor) Expand(shape ...int) *Tensor {
	if t.shape.Equal(shape) {
		return t
	}
	if !t.shape.ExpandsTo(shape) {
		Misfit("Expand", "the first does not expand to the second", t.shape, shape)
	}
	view := t.storage.view(t.offset, shape)
	for axis, n := range t.shape {
		if n != 1 {
			view.strides[len(shape)-t.Rank()+axis] = t.strides[axis]
		}
	}
	return view
}

package autograd

import (
	"slices"

	"github.com/gestalt/gestalt/tensor"
)

// Reshape returns the same elements in another shape; one length may be -1.
// It copies them only if they are not contiguous.
func (x *Var) Reshape(shape ...int) *Var {
	return x.tape.Record("Reshape", x.dense().Reshape(shape...), []*Var{x}, func(dy *tensor.Tensor) {
		x.Accumulate(dy.Reshape(x.Shape()...))
	})
}

// Unsqueeze adds an axis of length 1, which becomes the given axis of the result.
func (x *Var) Unsqueeze(axis int) *Var {
	shape := append(slices.Clone(x.Shape()), 1)
	return x.Reshape(slices.Insert(shape[:len(shape)-1], shape.Axis(axis), 1)...)
}

// Permute reorders the axes: axis i of the result is axes[i] of x.
func (x *Var) Permute(axes ...int) *Var {
	y, inverse := x.value.Permute(axes...), make([]int, len(axes))
	for i, axis := range axes {
		inverse[x.Shape().Axis(axis)] = i
	}
	return x.tape.Record("Permute", y, []*Var{x}, func(dy *tensor.Tensor) { x.Accumulate(dy.Permute(inverse...)) })
}

// Transpose exchanges two axes.
func (x *Var) Transpose(a, b int) *Var {
	return x.tape.Record("Transpose", x.value.Transpose(a, b), []*Var{x}, func(dy *tensor.Tensor) {
		x.Accumulate(dy.Transpose(a, b))
	})
}

// T exchanges the last two axes.
func (x *Var) T() *Var { return x.Transpose(-2, -1) }

// Expand broadcasts x to a larger shape.
func (x *Var) Expand(shape ...int) *Var {
	return x.tape.Record("Expand", x.value.Expand(shape...), []*Var{x}, x.Accumulate)
}

// Narrow keeps length positions of one axis, from start.
func (x *Var) Narrow(axis, start, length int) *Var {
	return x.tape.Record("Narrow", x.value.Narrow(axis, start, length), []*Var{x}, func(dy *tensor.Tensor) {
		part := x.zeroedGradient().Narrow(axis, start, length)
		x.tape.backend.Zip(tensor.Add, part, part, dy)
	})
}

// Select keeps one position of an axis, and drops the axis.
func (x *Var) Select(axis, index int) *Var {
	return x.Narrow(axis, index, 1).Reshape(without(x.Shape(), axis)...)
}

// without returns shape less some axes.
func without(shape tensor.Shape, axes ...int) (rest tensor.Shape) {
	for i, n := range shape {
		if !slices.ContainsFunc(axes, func(axis int) bool { return shape.Axis(axis) == i }) {
			rest = append(rest, n)
		}
	}
	return rest
}

// Concat joins values that differ only in the length of one axis.
func Concat(axis int, parts ...*Var) *Var {
	if len(parts) == 0 {
		panic("autograd: Concat needs at least one value")
	}
	parts = slices.Clone(parts)
	t, first, starts := parts[0].tape, parts[0].Shape(), []int{0}
	for i, part := range parts {
		if len(part.Shape()) != len(first) || !part.Shape().With(axis, 0).Equal(first.With(axis, 0)) {
			tensor.Misfit("Concat", "the other axes differ", first, part.Shape())
		}
		starts = append(starts, starts[i]+part.Dim(axis))
	}
	y := t.New(first.With(axis, starts[len(parts)])...)
	for i, part := range parts {
		t.backend.Copy(y.Narrow(axis, starts[i], part.Dim(axis)), part.value)
	}
	return t.Record("Concat", y, parts, func(dy *tensor.Tensor) {
		for i, part := range parts {
			part.Accumulate(dy.Narrow(axis, starts[i], part.Dim(axis)))
		}
	})
}

// Gather picks rows: x [n, …] and indices [i…] give [i…, …]. An index may repeat.
func (x *Var) Gather(indices *tensor.Tensor) *Var {
	t := x.tape
	if indices.DType() != tensor.Int32 || x.value.Rank() == 0 {
		tensor.Misfit("Gather", "need a table and int32 indices", x.Shape(), indices.Shape())
	}
	indices = t.dense(indices)
	y := t.New(slices.Concat(indices.Shape(), x.Shape()[1:])...)
	t.backend.Gather(y, x.dense(), indices)
	return t.Record("Gather", y, []*Var{x}, func(dy *tensor.Tensor) {
		t.backend.ScatterAdd(x.zeroedGradient(), dy, indices)
	})
}

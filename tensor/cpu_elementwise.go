package tensor

import (
	"slices"

	"github.com/gestalt/gestalt/kernels"
)

type matrices = [MaxOperands]kernels.Matrix

// taskElements is the number of elements worth handing to another core.
const taskElements = 8192

// prepare broadcasts the inputs to the shape of the first tensor, which is the
// result, and returns the loops over them: none if there are no elements.
func prepare(tensors []*Tensor) []Axis {
	willChange(tensors[0])
	for i, t := range tensors {
		tensors[i] = t.Expand(tensors[0].shape...)
	}
	if tensors[0].Size() == 0 {
		return nil
	}
	return Walk(tensors...)
}

// eachMatrix cuts tensors into matrices whose columns are the last axis. The
// caller deals with that axis's strides.
func eachMatrix(tensors []*Tensor, axes []Axis, body func(matrices)) {
	cols, outer, rows := axes[len(axes)-1], axes[:len(axes)-1], Axis{Length: 1}
	if len(outer) > 0 {
		// The next axis out keeps memory in order, but tiny matrices cost more in calls.
		pick := len(outer) - 1
		for i, a := range outer {
			if outer[pick].Length*cols.Length < 512 && a.Length > outer[pick].Length {
				pick = i
			}
		}
		rows = outer[pick]
		outer = slices.Delete(outer, pick, pick+1)
	}
	var first matrices
	for j, t := range tensors {
		first[j] = kernels.Matrix{Data: bufferOf(t).data[t.offset:], Rows: rows.Length, Cols: cols.Length, Stride: rows.Strides[j]}
	}
	if len(outer) == 0 {
		body(first)
		return
	}
	operands, size := len(tensors), rows.Length*cols.Length
	count, perTask := tensors[0].Size()/size, taskElements/size+1
	kernels.Parallel((count+perTask-1)/perTask, func(task int) {
		for i := task * perTask; i < min(count, (task+1)*perTask); i++ {
			m, rest := first, i
			for _, a := range slices.Backward(outer) {
				for j := range operands {
					m[j].Data = m[j].Data[rest%a.Length*a.Strides[j]:]
				}
				rest /= a.Length
			}
			body(m)
		}
	})
}

// elementwise runs a kernel on any views. Kernels need neighbouring columns, so
// a tensor that lacks them goes through a contiguous copy.
func elementwise(kernel func(matrices), tensors ...*Tensor) {
	axes := prepare(tensors)
	if axes == nil {
		return
	}
	for j, t := range tensors {
		if axes[len(axes)-1].Strides[j] != 1 {
			copied, giveBack := compact(t)
			defer giveBack()
			tensors[j] = copied
			if j == 0 {
				defer CPU{}.Copy(t, copied)
			}
			elementwise(kernel, tensors...)
			return
		}
	}
	eachMatrix(tensors, axes, kernel)
}

// Copy implements [Backend].
func (CPU) Copy(dst, x *Tensor) {
	tensors := []*Tensor{dst, x}
	axes := prepare(tensors)
	if axes == nil {
		return
	}
	to, from := axes[len(axes)-1].Strides[0], axes[len(axes)-1].Strides[1]
	eachMatrix(tensors, axes, func(m matrices) {
		dst, x := m[0], m[1]
		switch {
		case to == 1 && from == 1:
			kernels.Map(Identity, dst, x)
		case to == 1 && from == 0:
			kernels.Spread(dst, kernels.Matrix{Data: x.Data, Rows: x.Rows, Cols: 1, Stride: x.Stride})
		case to == 1 && x.Stride == 1:
			kernels.Transpose(dst, kernels.Matrix{Data: x.Data, Rows: x.Cols, Cols: x.Rows, Stride: from})
		default:
			for i := range dst.Rows {
				for j := range dst.Cols {
					dst.Data[i*dst.Stride+j*to] = x.Data[i*x.Stride+j*from]
				}
			}
		}
	})
}

// Fill implements [Backend].
func (CPU) Fill(dst *Tensor, value float32) {
	elementwise(func(m matrices) { kernels.Fill(m[0], value) }, dst)
}

// Map implements [Backend].
func (CPU) Map(f Unary, dst, x *Tensor) {
	elementwise(func(m matrices) { kernels.Map(f, m[0], m[1]) }, dst, x)
}

// MapGrad implements [Backend].
func (CPU) MapGrad(f Unary, dx, dy, saved *Tensor) {
	elementwise(func(m matrices) { kernels.MapGrad(f, m[0], m[1], m[2]) }, dx, dy, saved)
}

// Zip implements [Backend].
func (CPU) Zip(f Binary, dst, a, b *Tensor) {
	elementwise(func(m matrices) { kernels.Zip(f, m[0], m[1], m[2]) }, dst, a, b)
}

// MulAdd implements [Backend].
func (CPU) MulAdd(dst, a, b, c *Tensor) {
	elementwise(func(m matrices) { kernels.MulAdd(m[0], m[1], m[2], m[3]) }, dst, a, b, c)
}

// Affine implements [Backend].
func (CPU) Affine(dst, x *Tensor, scale, shift float32) {
	elementwise(func(m matrices) { kernels.Affine(m[0], m[1], scale, shift) }, dst, x)
}

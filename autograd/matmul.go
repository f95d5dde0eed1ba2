package autograd

import (
	"slices"

	"github.com/gestalt/gestalt/tensor"
)

// flat views […, n] as a matrix [rows, n]. A nil tensor stays nil.
func flat(x *tensor.Tensor) *tensor.Tensor {
	if x == nil || x.Rank() == 2 {
		return x
	}
	return x.Reshape(x.Shape()[:x.Rank()-1].Size(), x.Dim(-1))
}

// operand returns x as matrices, with the given number of axes, that a product
// can read: in place if possible, and otherwise copied.
func (t *Tape) operand(x *tensor.Tensor, rank int) *tensor.Tensor {
	switch {
	case x.Rank() == rank && (x.UnitStride(-1) || x.UnitStride(-2)):
		return x
	case rank == 2:
		return flat(t.dense(x))
	case x.T().Contiguous():
		return batched(x.T()).T()
	}
	return batched(t.dense(x))
}

// batched views […, m, n] as [batch, m, n].
func batched(x *tensor.Tensor) *tensor.Tensor {
	return x.Reshape(x.Shape()[:x.Rank()-2].Size(), x.Dim(-2), x.Dim(-1))
}

// Linear returns e(x·w), for x […, in] and w [in, out].
func (x *Var) Linear(w *Var, e Epilogue) *Var {
	if w.value.Rank() != 2 || x.value.Rank() == 0 || x.Dim(-1) != w.Dim(0) {
		tensor.Misfit("Linear", "need […, in] and [in, out]", x.Shape(), w.Shape())
	}
	t := x.tape
	rows, weights := t.operand(x.value, 2), t.operand(w.value, 2)
	forward := func(y *tensor.Tensor, finish tensor.Epilogue) { t.backend.MatMul(flat(y), rows, weights, finish) }
	return e.fuse("Linear", x, w, x.Shape().With(-1, w.Dim(1)), forward, func(dy *tensor.Tensor) {
		if w.NeedsGrad() {
			dw, sofar := w.gradient()
			t.backend.MatMul(dw, rows.T(), flat(dy), tensor.Epilogue{Addend: sofar})
		}
		if x.NeedsGrad() {
			dx, sofar := x.gradient()
			t.backend.MatMul(flat(dx), flat(dy), weights.T(), tensor.Epilogue{Addend: sofar})
		}
	})
}

// MatMul multiplies […, m, k] by […, k, n]. The leading axes broadcast.
func (x *Var) MatMul(y *Var) *Var {
	if x.value.Rank() < 2 || y.value.Rank() < 2 || x.Dim(-1) != y.Dim(-2) {
		tensor.Misfit("MatMul", "need […, m, k] and […, k, n]", x.Shape(), y.Shape())
	}
	if y.value.Rank() == 2 {
		return x.Linear(y, Epilogue{})
	}
	t := x.tape
	batch := tensor.Broadcast("MatMul", without(x.Shape(), -2, -1), without(y.Shape(), -2, -1))
	shape := func(rows, cols int) tensor.Shape { return slices.Concat(batch, tensor.Shape{rows, cols}) }
	product := func(a, b *tensor.Tensor) *tensor.Tensor {
		c := t.New(shape(a.Dim(-2), b.Dim(-1))...)
		t.backend.MatMul(batched(c), a, b, tensor.Epilogue{})
		return c
	}
	a := t.operand(x.value.Expand(shape(x.Dim(-2), x.Dim(-1))...), 3)
	b := t.operand(y.value.Expand(shape(y.Dim(-2), y.Dim(-1))...), 3)
	return t.Record("MatMul", product(a, b), []*Var{x, y}, func(dz *tensor.Tensor) {
		if x.NeedsGrad() {
			x.Accumulate(product(batched(dz), b.T()))
		}
		if y.NeedsGrad() {
			y.Accumulate(product(a.T(), batched(dz)))
		}
	})
}

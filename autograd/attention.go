package autograd

import (
	"fmt"

	"github.com/gestalt/gestalt/tensor"
)

// A Mask says which keys each query may see. Every query must see at least one.
// The zero value hides nothing.
type Mask struct {
	// Causal hides later positions. With more keys than queries, the queries are the last positions.
	Causal bool
	// Bias is added to the scores: 0 shows a key and -∞ hides it. It broadcasts
	// to [batch, queries, keys], and may be nil.
	Bias *tensor.Tensor
}

// Attention returns softmax(q·kᵀ/√d)·v for each head's d columns of
// q [batch, queries, width] and of k and v [batch, keys, width].
func Attention(q, k, v *Var, heads int, mask Mask) *Var {
	if q.value.Rank() != 3 || k.value.Rank() != 3 || !k.Shape().Equal(v.Shape()) || !q.Shape().With(1, 0).Equal(k.Shape().With(1, 0)) {
		tensor.Misfit("Attention", "need [batch, queries, width] and twice [batch, keys, width]", q.Shape(), k.Shape(), v.Shape())
	}
	if heads < 1 || q.Dim(2)%heads != 0 {
		tensor.Misfit("Attention", fmt.Sprintf("the width does not divide into %d heads", heads), q.Shape())
	}
	if q.value.Size() == 0 || k.Dim(1) == 0 || mask.Causal && q.Dim(1) > k.Dim(1) {
		tensor.Misfit("Attention", "need some queries, and a key for each to see", q.Shape(), k.Shape())
	}
	t := q.tape
	rows := func(x *tensor.Tensor) *tensor.Tensor {
		if x.UnitStride(-1) {
			return x
		}
		return t.clone(x)
	}
	a := tensor.Attention{Q: rows(q.value), K: rows(k.value), V: rows(v.value), Heads: heads, Causal: mask.Causal}
	if mask.Bias != nil {
		scores := tensor.Shape{q.Dim(0), q.Dim(1), k.Dim(1)}
		if mask.Bias.DType() != tensor.Float32 || !mask.Bias.Shape().ExpandsTo(scores) {
			tensor.Misfit("Attention", "need a float32 mask that broadcasts to [batch, queries, keys]", q.Shape(), k.Shape(), mask.Bias.Shape())
		}
		a.Mask = rows(mask.Bias.Expand(scores...))
	}
	y := t.New(q.Shape()...)
	t.backend.Attention(y, a)
	return t.Record("Attention", y, []*Var{q, k, v}, func(dy *tensor.Tensor) {
		dq, dk, dv := t.New(q.Shape()...), t.New(k.Shape()...), t.New(v.Shape()...)
		t.backend.AttentionGrad(dq, dk, dv, dy, a)
		q.Accumulate(dq)
		k.Accumulate(dk)
		v.Accumulate(dv)
	})
}

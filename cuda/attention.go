package cuda

import (
	"fmt"
	"math"

	"github.com/gestalt/gestalt/tensor"
)

const (
	laneWidth   = 8 // of a head's columns
	maxHeadSize = 32 * laneWidth
)

type stack struct {
	data        address
	step, pitch int32
}

// stack views a tensor of rank 2 or 3 as matrices, or a nil one as none.
func (d *Device) stack(t *tensor.Tensor) stack {
	if t == nil {
		return stack{}
	}
	if !t.UnitStride(-1) {
		tensor.Misfit("CUDA", "the last axis is strided", t.Shape())
	}
	_, _, strides := t.Layout()
	s := stack{data: d.origin(t), pitch: int32(strides[t.Rank()-2])}
	if t.Rank() == 3 {
		s.step = int32(strides[0])
	}
	return s
}

func (s stack) aligned(columns int) int32 { return aligned(s.data, columns, int(s.step), int(s.pitch)) }

type attentionArgs struct {
	q, k, v, mask, y, dq, dk, dv               stack
	stats                                      address
	queries, keys, heads                       divisor
	batch, headSize, teamBits, causal, aligned int32
	scale                                      float32
}

func (d *Device) attention(y *tensor.Tensor, a tensor.Attention) attentionArgs {
	headSize := a.Q.Dim(2) / a.Heads
	if headSize > maxHeadSize {
		panic(&Error{fmt.Errorf("attention heads of %d columns are past the GPU's limit of %d; use more heads", headSize, maxHeadSize)})
	}
	q, k, v, out := d.stack(a.Q), d.stack(a.K), d.stack(a.V), d.stack(y)
	return attentionArgs{
		q: q, k: k, v: v, mask: d.stack(a.Mask), y: out, queries: by(a.Q.Dim(1)), keys: by(a.K.Dim(1)), heads: by(a.Heads),
		batch: int32(a.Q.Dim(0)), headSize: int32(headSize), teamBits: int32(log2(ceilDiv(headSize, laneWidth))), causal: flag(a.Causal),
		aligned: q.aligned(headSize) & k.aligned(headSize) & v.aligned(headSize) & out.aligned(headSize),
		scale:   float32(1 / math.Sqrt(float64(headSize))),
	}
}

// teams has one for each row of x and each head.
func (a attentionArgs) teams(x *tensor.Tensor) grid {
	return threads(rowsOf(x) * int(a.heads.by) << a.teamBits)
}

// Attention implements [tensor.Backend].
func (b Backend) Attention(dst *tensor.Tensor, a tensor.Attention) {
	d := b.device.lock()
	defer d.unlock()
	args := d.attention(dst, a)
	launch(d, "attention", args.teams(a.Q), args, dst)
}

// AttentionGrad implements [tensor.Backend].
func (b Backend) AttentionGrad(dq, dk, dv, dy *tensor.Tensor, a tensor.Attention) {
	d := b.device.lock()
	defer d.unlock()
	args := d.attention(dy, a)
	stats := d.temporary(rowsOf(a.Q), a.Heads, 4)
	args.dq, args.dk, args.dv, args.stats = d.stack(dq), d.stack(dk), d.stack(dv), d.at(stats)
	launch(d, "attention_query_grad", args.teams(a.Q), args, dq, stats)
	launch(d, "attention_key_grad", args.teams(a.K), args, dk, dv)
}

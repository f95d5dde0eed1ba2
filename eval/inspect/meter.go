package inspect

import (
	"math"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/tensor"
)

// A meter is a backend that counts the work that it passes on. As is usual, it
// counts only products, two FLOPs for each multiply-add, and counts padding and
// masked keys as if they were computed.
type meter struct {
	tensor.Backend
	flops    int64
	attended *tensor.Attention // the operands of the latest attention
}

// take returns what has happened since the last call.
func (m *meter) take() (flops int64, attended *tensor.Attention) {
	flops, attended = m.flops, m.attended
	m.flops, m.attended = 0, nil
	return flops, attended
}

func (m *meter) count(results, termsEach int) { m.flops += 2 * int64(results) * int64(termsEach) }

// countConv takes the side of a convolution whose channels are the weights' last axis.
func (m *meter) countConv(y, weights *tensor.Tensor) {
	m.count(y.Size(), weights.Size()/weights.Dim(-1))
}

func (m *meter) MatMul(dst, a, b *tensor.Tensor, e tensor.Epilogue) {
	m.count(dst.Size(), a.Dim(-1))
	m.Backend.MatMul(dst, a, b, e)
}

func (m *meter) Conv(y, x, weights *tensor.Tensor, w tensor.Window, e tensor.Epilogue) {
	m.countConv(y, weights)
	m.Backend.Conv(y, x, weights, w, e)
}

func (m *meter) ConvTransposed(x, y, weights *tensor.Tensor, w tensor.Window, e tensor.Epilogue) {
	m.countConv(y, weights)
	m.Backend.ConvTransposed(x, y, weights, w, e)
}

func (m *meter) ConvWeightGrad(dWeights, x, dy *tensor.Tensor, w tensor.Window, addend *tensor.Tensor) {
	m.countConv(dy, dWeights)
	m.Backend.ConvWeightGrad(dWeights, x, dy, w, addend)
}

func (m *meter) Attention(dst *tensor.Tensor, a tensor.Attention) {
	m.count(2*a.Q.Size(), a.K.Dim(1)) // q·kᵀ, and the weights times v
	m.attended = &a
	m.Backend.Attention(dst, a)
}

func (m *meter) AttentionGrad(dq, dk, dv, dy *tensor.Tensor, a tensor.Attention) {
	m.count(4*a.Q.Size(), a.K.Dim(1)) // two for each of the forward products
	m.Backend.AttentionGrad(dq, dk, dv, dy, a)
}

// attentionMap returns softmax(q·kᵀ/√d), which the fused kernel never stores,
// as [batch, heads, queries, keys].
func attentionMap(b tensor.Backend, a tensor.Attention) Array {
	t := autograd.NewTape(b, autograd.Infer)
	batch, queries, keys, d := a.Q.Dim(0), a.Q.Dim(1), a.K.Dim(1), a.Q.Dim(2)/a.Heads
	heads := func(x *tensor.Tensor) *autograd.Var { return t.Const(x).Reshape(batch, -1, a.Heads, d).Transpose(1, 2) }
	scores := heads(a.Q).MatMul(heads(a.K).T()).Scale(float32(1 / math.Sqrt(float64(d))))
	if a.Mask != nil {
		scores = scores.Add(t.Const(a.Mask).Unsqueeze(1))
	}
	if a.Causal {
		later := make([]float32, queries*keys)
		for i := range later {
			if query, key := i/keys, i%keys; key > query+keys-queries {
				later[i] = float32(math.Inf(-1))
			}
		}
		scores = scores.Add(t.Input(later, queries, keys))
	}
	return copyOf(scores.Softmax().Value(), rowsLast)
}

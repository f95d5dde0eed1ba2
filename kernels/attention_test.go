package kernels

import (
	"math"
	"testing"
)

// naive returns the output and the gradients of Q, K and V for one item, row after row.
func (a Attention) naive(item int, dOut Matrix) (out, dq, dk, dv []float64) {
	q, k, v, width, size := a.Q.At(item), a.K.At(item), a.V.At(item), a.Q.Cols, a.Q.Cols/a.Heads
	out, dq = make([]float64, q.Rows*width), make([]float64, q.Rows*width)
	dk, dv = make([]float64, k.Rows*width), make([]float64, k.Rows*width)
	scale := 1 / math.Sqrt(float64(size))
	for first := 0; first < width; first += size {
		for i := range q.Rows {
			p, dp := make([]float64, k.Rows), make([]float64, k.Rows)
			var total, expected float64
			for j := range p {
				for d := first; d < first+size; d++ {
					p[j] += q.at(i, d) * k.at(j, d) * scale
					dp[j] += dOut.at(i, d) * v.at(j, d)
				}
				if a.Mask.Data != nil {
					p[j] += a.Mask.At(item).at(i, j)
				}
				if p[j] = math.Exp(p[j]); a.Causal && j > i+k.Rows-q.Rows {
					p[j] = 0
				}
				total, expected = total+p[j], expected+p[j]*dp[j]
			}
			for j := range p {
				dScore := p[j] / total * (dp[j] - expected/total) * scale
				for d := first; d < first+size; d++ {
					out[i*width+d] += p[j] / total * v.at(j, d)
					dv[j*width+d] += p[j] / total * dOut.at(i, d)
					dq[i*width+d] += dScore * k.at(j, d)
					dk[j*width+d] += dScore * q.at(i, d)
				}
			}
		}
	}
	return out, dq, dk, dv
}

func TestAttention(t *testing.T) {
	onEveryPath(t, 80, func(r *trial) {
		a := Attention{Batch: r.size(3), Heads: r.size(5)}
		queries, keys, width := r.size(140), r.size(100), a.Heads*r.size(36)
		a.Q, a.K, a.V = r.stack(a.Batch, queries, width), r.stack(a.Batch, keys, width), r.stack(a.Batch, keys, width)
		a.Causal = keys >= queries && r.coin()
		if r.coin() {
			a.Mask = r.stack(a.Batch, queries, keys)
			a.Mask.Step *= r.IntN(2)
			a.Mask.Stride *= r.IntN(2)
			if keys > 1 {
				a.Mask.Data[1] = negativeInfinity
			}
		}
		out, dOut, dq := r.stack(a.Batch, queries, width), r.stack(a.Batch, queries, width), r.stack(a.Batch, queries, width)
		dk, dv := r.stack(a.Batch, keys, width), r.stack(a.Batch, keys, width)
		a.Forward(out)
		a.Backward(dq, dk, dv, dOut)
		for item := range a.Batch {
			expect := func(what string, got Stack, want []float64) {
				r.expect(what, got.At(item), 1e-4, func(i, j int) float64 { return want[i*width+j] })
			}
			wantOut, wantQ, wantK, wantV := a.naive(item, dOut.At(item))
			expect("output", out, wantOut)
			expect("dQ", dq, wantQ)
			expect("dK", dk, wantK)
			expect("dV", dv, wantV)
		}
	})
}

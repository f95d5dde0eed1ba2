package kernels

import (
	"math"
	"testing"
)

const productTolerance = 2e-4

// operand is x as a product at the given precision sees it.
func operand(p Precision, x float32) float64 {
	if p == BF16 {
		x = fromBF16(toBF16(x))
	}
	return float64(x)
}

// epilogue returns a random one for c, and a check of what it should make of the raw product.
func (r *trial) epilogue(c Matrix) (Epilogue, func(what string, product func(i, j int) float64)) {
	var e Epilogue
	if r.coin() {
		e.Activation = []Unary{Identity, ReLU, GELU}[r.IntN(3)]
		if r.coin() {
			e.Bias = r.vector(c.Cols)
		}
		if e.Activation == GELU && r.coin() {
			e.Slope = r.strided(c.Rows, c.Cols, c.Stride).Data
		}
	}
	e.Addend = [][]float32{nil, c.Data, r.strided(c.Rows, c.Cols, c.Stride).Data}[r.IntN(3)]
	addend := c.over(e.Addend).clone()
	return e, func(what string, product func(i, j int) float64) {
		want := Dense(make([]float32, c.Rows*c.Cols), c.Rows, c.Cols)
		for i := range c.Rows {
			for j := range c.Cols {
				want.Row(i)[j] = float32(product(i, j))
				if e.Bias != nil {
					want.Row(i)[j] += e.Bias[j]
				}
				if e.Addend != nil {
					want.Row(i)[j] += addend.Row(i)[j]
				}
			}
		}
		if e.Slope != nil {
			slope := want.clone()
			Fill(slope, 1)
			MapGrad(GELU, slope, slope, want)
			r.expect(what+"'s slope", c.over(e.Slope), productTolerance, slope.at)
		}
		Map(e.Activation, want, want)
		r.expect(what, c, productTolerance, want.at)
	}
}

func (r *trial) operand(rows, cols int, transposed bool) Matrix {
	if transposed {
		rows, cols = cols, rows
	}
	return r.matrix(rows, cols)
}

func (g GEMM) naive(i, j int) (sum float64) {
	element := func(m Matrix, transposed bool, i, j int) float64 {
		if transposed {
			i, j = j, i
		}
		return operand(g.Precision, m.Data[i*m.Stride+j])
	}
	for k := range g.depth() {
		sum += element(g.A, g.TransA, i, k) * element(g.B, g.TransB, k, j)
	}
	return sum
}

func TestGEMM(t *testing.T) {
	onEveryPath(t, 300, func(r *trial) {
		m, n, k := r.size(220), r.size(300), r.size(700)
		g := GEMM{C: r.matrix(m, n), TransA: r.coin(), TransB: r.coin(), OneCore: r.IntN(4) == 0, Precision: Precision(r.IntN(2))}
		g.A, g.B = r.operand(m, k, g.TransA), r.operand(k, n, g.TransB)
		if r.coin() {
			g.Cache = new(Cache)
		}
		e, check := r.epilogue(g.C)
		g.Epilogue = e
		g.Run()
		check("GEMM", g.naive)
	})
}

func TestBatchedGEMM(t *testing.T) {
	onEveryPath(t, 20, func(r *trial) {
		count, m, n, k := r.size(9), r.size(40), r.size(40), r.size(70)
		c, a, b := r.stack(count, m, n), r.stack(count, m, k), r.stack(count, n, k)
		GEMM{C: c.Matrix, A: a.Matrix, B: b.Matrix, TransB: true}.RunBatch(count, c.Step, a.Step, b.Step)
		for i := range count {
			r.expect("RunBatch", c.At(i), productTolerance, GEMM{A: a.At(i), B: b.At(i), TransB: true}.naive)
		}
	})
}

func TestEmptySumLeavesTheBias(t *testing.T) {
	c := Dense([]float32{9, 9}, 1, 2)
	GEMM{C: c, A: Dense(nil, 1, 0), B: Dense(nil, 0, 2), Epilogue: Epilogue{Bias: []float32{-1, 2}, Activation: ReLU}}.Run()
	if c.Data[0] != 0 || c.Data[1] != 2 {
		t.Errorf("got %v, want [0 2]", c.Data)
	}
}

func TestCacheFollowsItsWeights(t *testing.T) {
	onEveryPath(t, 10, func(r *trial) {
		g := GEMM{C: r.matrix(20, 30), A: r.matrix(20, 10), B: r.matrix(10, 30), Cache: new(Cache)}
		for _, change := range []func(){
			func() {},
			func() { g.Precision = BF16 },
			func() { g.B = r.matrix(10, 30) },
			func() { g.Cache.Invalidate() },
			func() { Affine(g.B, g.B, 2, 1); g.Cache.Invalidate() },
		} {
			change()
			g.Run()
			r.expect("cached GEMM", g.C, productTolerance, g.naive)
		}
	})
}

// eachTerm visits every multiplication of a convolution.
func (c Conv) eachTerm(visit func(x, w, y int)) {
	for pixel := range c.Batch * c.OutHeight() * c.OutWidth() {
		image, row, col := pixel/(c.OutHeight()*c.OutWidth()), pixel/c.OutWidth()%c.OutHeight(), pixel%c.OutWidth()
		for tap := range c.Size * c.Size {
			i, j := row*c.Stride+tap/c.Size-c.Pad, col*c.Stride+tap%c.Size-c.Pad
			if i < 0 || i >= c.Height || j < 0 || j >= c.Width {
				continue
			}
			for in := range c.In {
				for out := range c.Out {
					visit(((image*c.Height+i)*c.Width+j)*c.In+in, (tap*c.In+in)*c.Out+out, pixel*c.Out+out)
				}
			}
		}
	}
}

func TestConv(t *testing.T) {
	onEveryPath(t, 120, func(r *trial) {
		c := Conv{Batch: r.size(4), In: r.size(24), Out: r.size(24), Size: r.size(4), Stride: r.size(3), Pad: r.IntN(3), OneCore: r.IntN(4) == 0, Precision: Precision(r.IntN(2))}
		c.Height, c.Width = c.Size+r.size(20)-1, c.Size+r.size(20)-1
		if r.seed%8 == 0 {
			c.Height, c.Width, c.In, c.Out = 5, 4, 64+r.IntN(2)*r.size(20), 60+r.size(20)
		}
		dense := func(rows, cols int) Matrix { return r.strided(rows, cols, cols) }
		inPixels, taps, outPixels := c.Batch*c.Height*c.Width, c.Size*c.Size*c.In, c.Batch*c.OutHeight()*c.OutWidth()
		x, w, y := dense(inPixels, c.In), dense(taps, c.Out), dense(outPixels, c.Out)

		wantX, wantW, wantY := make([]float64, len(x.Data)), make([]float64, len(w.Data)), make([]float64, len(y.Data))
		c.eachTerm(func(i, j, k int) {
			vx, vw, vy := operand(c.Precision, x.Data[i]), operand(c.Precision, w.Data[j]), operand(c.Precision, y.Data[k])
			wantX[i] += vw * vy
			wantW[j] += vx * vy
			wantY[k] += vx * vw
		})

		gotX, gotW, gotY := dense(inPixels, c.In), dense(taps, c.Out), dense(outPixels, c.Out)
		e, check := r.epilogue(gotY)
		c.Forward(gotY.Data, x.Data, w.Data, e, nil)
		check("Forward", func(i, j int) float64 { return wantY[i*c.Out+j] })

		e, check = r.epilogue(gotX)
		c.Transposed(gotX.Data, y.Data, w.Data, e, new(Cache))
		check("Transposed", func(i, j int) float64 { return wantX[i*c.In+j] })

		c.WeightGrad(gotW.Data, x.Data, y.Data, nil)
		c.WeightGrad(gotW.Data, x.Data, y.Data, gotW.Data)
		r.expect("WeightGrad", gotW, 2*productTolerance, func(i, j int) float64 { return 2 * wantW[i*c.Out+j] })
	})
}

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

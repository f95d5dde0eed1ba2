package kernels

import "testing"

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

// checkGEMM runs g with a random epilogue, and perhaps a cache.
func (r *trial) checkGEMM(g GEMM) {
	if r.coin() {
		g.Cache = new(Cache)
	}
	e, check := r.epilogue(g.C)
	g.Epilogue = e
	g.Run()
	check("GEMM", g.naive)
}

func TestGEMM(t *testing.T) {
	onEveryPath(t, 300, func(r *trial) {
		m, n, k := r.size(220), r.size(300), r.size(700)
		g := GEMM{C: r.matrix(m, n), TransA: r.coin(), TransB: r.coin(), OneCore: r.IntN(4) == 0, Precision: Precision(r.IntN(2))}
		g.A, g.B = r.operand(m, k, g.TransA), r.operand(k, n, g.TransB)
		r.checkGEMM(g)
	})
}

// The first shape has rows 4 kB apart, which are copied; the second, several blocks in each sum.
func TestGEMMLargerThanTheCache(t *testing.T) {
	onEveryPath(t, 10, func(r *trial) {
		shape := [][3]int{{3, 520, 1024}, {13, 70, 2*blockDepth + 6}}[r.seed%2]
		m, n, k := shape[0], shape[1], shape[2]
		g := GEMM{C: r.matrix(m, n), A: r.strided(m, k, k), TransB: r.coin(), Precision: Precision(r.IntN(2))}
		g.B = r.operand(k, n, g.TransB)
		Affine(g.A, g.A, 1.0/8, 0) // so that long sums stay within the tolerance
		r.checkGEMM(g)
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

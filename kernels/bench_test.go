package kernels

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

func randomFloats(n int) []float32 {
	data := Alloc(n)
	for i := range data {
		data[i] = rand.Float32() - 0.5
	}
	return data
}

func randomMatrix(rows, cols int) Matrix { return Dense(randomFloats(rows*cols), rows, cols) }

func benchmark(b *testing.B, name string, multiplications int, run func()) {
	b.Run(name, func(b *testing.B) {
		for b.Loop() {
			run()
		}
		b.ReportMetric(2e-9*float64(multiplications)*float64(b.N)/b.Elapsed().Seconds(), "GFLOP/s")
	})
}

// BenchmarkGEMM times M×N×K products. Like the peer's, each packs B afresh.
func BenchmarkGEMM(b *testing.B) {
	for _, s := range [][3]int{{1024, 1024, 1024}, {2048, 128, 128}, {2048, 512, 128}, {64, 128, 128}, {1, 512, 128}} {
		m, n, k := s[0], s[1], s[2]
		for _, p := range []Precision{FP32, BF16} {
			g := GEMM{C: randomMatrix(m, n), A: randomMatrix(m, k), B: randomMatrix(k, n), Precision: p}
			benchmark(b, fmt.Sprintf("%dx%dx%d/%v", m, n, k, p), m*n*k, g.Run)
		}
	}
}

// BenchmarkLinear times the three products of a layer's training step.
func BenchmarkLinear(b *testing.B) {
	for _, s := range [][3]int{{4096, 128, 128}, {4096, 128, 512}, {4096, 512, 128}, {256, 128, 512}, {800, 768, 3072}} {
		tokens, in, out := s[0], s[1], s[2]
		x, w, y := randomMatrix(tokens, in), randomMatrix(in, out), randomMatrix(tokens, out)
		name := fmt.Sprintf("%dx%dto%d/", tokens, in, out)
		benchmark(b, name+"forward", tokens*in*out, GEMM{C: y.over(Alloc(len(y.Data))), A: x, B: w}.Run)
		benchmark(b, name+"inputGrad", tokens*in*out, GEMM{C: x.over(Alloc(len(x.Data))), A: y, B: w, TransB: true}.Run)
		benchmark(b, name+"weightGrad", tokens*in*out, GEMM{C: w.over(Alloc(len(w.Data))), A: x, B: y, TransA: true}.Run)
	}
}

// BenchmarkConv times layers of the VQ-VAE.
func BenchmarkConv(b *testing.B) {
	for _, s := range [][5]int{{128, 3, 64, 4, 2}, {64, 64, 64, 4, 2}, {32, 64, 128, 4, 2}, {16, 128, 128, 3, 1}, {16, 128, 32, 3, 1}, {4, 128, 128, 3, 1}} {
		c := Conv{Batch: 32, Height: s[0], Width: s[0], In: s[1], Out: s[2], Size: s[3], Stride: s[4], Pad: 1}
		pixels := c.Batch * c.OutHeight() * c.OutWidth()
		x, w, y := randomFloats(c.Batch*c.Height*c.Width*c.In), randomFloats(c.Size*c.Size*c.In*c.Out), randomFloats(pixels*c.Out)
		dst, name := Alloc(max(len(x), len(w), len(y))), fmt.Sprintf("%dpx%dto%dsize%d/", c.Height, c.In, c.Out, c.Size)
		benchmark(b, name+"forward", pixels*len(w), func() { c.Forward(dst, x, w, Epilogue{}, nil) })
		benchmark(b, name+"transposed", pixels*len(w), func() { c.Transposed(dst, y, w, Epilogue{}, nil) })
		benchmark(b, name+"weightGrad", pixels*len(w), func() { c.WeightGrad(dst, x, y, nil) })
	}
}

// BenchmarkAttention times batch × queries × keys × head size, with eight heads.
func BenchmarkAttention(b *testing.B) {
	for _, s := range [][4]int{{64, 64, 64, 16}, {256, 8, 16, 16}, {256, 1, 8, 16}, {1, 1024, 1024, 64}} {
		batch, queries, keys, width := s[0], s[1], s[2], 8*s[3]
		stack := func(rows int) Stack { return Stack{Dense(randomFloats(batch*rows*width), rows, width), rows * width} }
		a := Attention{Batch: batch, Heads: 8, Q: stack(queries), K: stack(keys), V: stack(keys)}
		out, dq, dk, dv := stack(queries), stack(queries), stack(keys), stack(keys)
		name, work := fmt.Sprintf("%dx%dx%dx%d/", batch, queries, keys, s[3]), 2*batch*queries*keys*width
		benchmark(b, name+"forward", work, func() { a.Forward(out) })
		benchmark(b, name+"backward", 2*work, func() { a.Backward(dq, dk, dv, out) })
	}
}

// BenchmarkRows times the kernels that are not products, on a block that fits the cache.
func BenchmarkRows(b *testing.B) {
	x, y, dx := randomMatrix(64, 128), randomMatrix(64, 128), randomMatrix(64, 128)
	norm, numbers := LayerNorm{X: x, Gain: x.Row(0), Epsilon: 1e-5, Stats: Alloc(2 * x.Rows)}, Alloc(2*x.Cols)
	for _, c := range []struct {
		name string
		run  func()
	}{
		{"GELU", func() { Map(GELU, y, x) }},
		{"Softmax", func() { Softmax(y, x, numbers[:x.Rows]) }},
		{"softmaxColumns", func() { active.softmaxColumns(y, 1) }},
		{"LayerNorm", func() { norm.Forward(y, x.Row(1)) }},
		{"LayerNormGrad", func() { norm.Backward(dx, y, Matrix{}, numbers) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.SetBytes(4 * int64(len(x.Data)))
			for b.Loop() {
				c.run()
			}
		})
	}
}

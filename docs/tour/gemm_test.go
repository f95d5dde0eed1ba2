package tour

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gestalt/gestalt/kernels"
)

// naive sets c = a·b, for n×n matrices.
func naive(c, a, b []float32, n int) {
	for i := range n {
		for j := range n {
			var sum float32
			for k := range n {
				sum += a[i*n+k] * b[k*n+j]
			}
			c[i*n+j] = sum
		}
	}
}

// blocked needs n to be a multiple of 4.
func blocked(c, a, b []float32, n int) {
	panel := make([][4]float32, n)
	for j := 0; j < n; j += 4 {
		for k := range panel { // pack four columns of b
			panel[k] = [4]float32(b[k*n+j:])
		}
		for i := 0; i < n; i += 2 {
			upper, lower := a[i*n:][:n], a[(i+1)*n:][:n]
			var u0, u1, u2, u3, l0, l1, l2, l3 float32 // a 2×4 tile of c
			for k := range panel {
				u, l, p := upper[k], lower[k], &panel[k]
				u0, u1, u2, u3 = u0+u*p[0], u1+u*p[1], u2+u*p[2], u3+u*p[3]
				l0, l1, l2, l3 = l0+l*p[0], l1+l*p[1], l2+l*p[2], l3+l*p[3]
			}
			copy(c[i*n+j:], []float32{u0, u1, u2, u3})
			copy(c[(i+1)*n+j:], []float32{l0, l1, l2, l3})
		}
	}
}

// simd is Gestalt's own.
func simd(c, a, b []float32, n int) {
	square := func(x []float32) kernels.Matrix { return kernels.Dense(x, n, n) }
	kernels.GEMM{C: square(c), A: square(a), B: square(b)}.Run()
}

// operands returns matrices of small whole numbers, whose sums are exact in any order.
func operands(n int) (c, a, b []float32) {
	c, a, b = kernels.Alloc(n*n), kernels.Alloc(n*n), kernels.Alloc(n*n)
	for i := range a {
		a[i], b[i] = float32(i%7-3), float32(i%5-2)
	}
	return c, a, b
}

func Example_gemm() {
	want, a, b := operands(64) // small whole numbers, so nothing is rounded
	naive(want, a, b, 64)
	for _, multiply := range []func(c, a, b []float32, n int){blocked, simd} {
		c := make([]float32, 64*64)
		multiply(c, a, b, 64)
		fmt.Println(slices.Equal(c, want))
	}
	// Output:
	// true
	// true
}

func BenchmarkNaive(b *testing.B)   { benchmark(b, naive) }
func BenchmarkBlocked(b *testing.B) { benchmark(b, blocked) }
func BenchmarkSIMD(b *testing.B)    { benchmark(b, simd) }

func benchmark(b *testing.B, multiply func(c, a, b []float32, n int)) {
	const n = 512
	c, left, right := operands(n)
	for b.Loop() {
		multiply(c, left, right, n)
	}
	b.ReportMetric(2*n*n*n*float64(b.N)/b.Elapsed().Seconds()/1e9, "GFLOP/s")
}

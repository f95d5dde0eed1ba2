package cuda_test

import (
	"math/rand/v2"
	"testing"

	"github.com/gestalt/gestalt/cuda"
	"github.com/gestalt/gestalt/internal/cudatest"
	"github.com/gestalt/gestalt/internal/reference"
	"github.com/gestalt/gestalt/tensor"
)

// BenchmarkGEMM starts from float32 operands, and so includes their rounding.
func BenchmarkGEMM(b *testing.B) {
	const n = 4096
	device, values := cudatest.OpenReal(b), reference.Random(rand.New(rand.NewPCG(1, 2)), 2, n, n).Floats()
	for p := cuda.FP32; p <= cuda.BF16; p++ {
		gpu := device.Backend(p)
		x, y, z := tensor.FromFloats(gpu, values[:n*n], n, n), tensor.FromFloats(gpu, values[n*n:], n, n), tensor.New(gpu, tensor.Float32, n, n)
		multiply := func(times int) {
			for range times {
				gpu.MatMul(z, x, y, tensor.Epilogue{})
			}
			gpu.Wait()
		}
		multiply(3)
		b.Run("4096x4096x4096/"+p.String(), func(b *testing.B) {
			multiply(b.N)
			b.ReportMetric(2*n*n*n*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
		})
	}
}

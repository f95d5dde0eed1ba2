package cuda_test

import (
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/gestalt/gestalt/cuda"
	"github.com/gestalt/gestalt/internal/backendtest"
	"github.com/gestalt/gestalt/internal/cudatest"
	"github.com/gestalt/gestalt/internal/testenv"
	"github.com/gestalt/gestalt/tensor"
	"github.com/gestalt/gestalt/tensor/conformance"
)

func TestConformance(t *testing.T) {
	device := cudatest.Open(t)
	t.Log("on", device.Info())
	t.Run("fp32", func(t *testing.T) { backendtest.Run(t, device.Backend(cuda.FP32)) })
	for _, p := range []cuda.Precision{cuda.TF32, cuda.BF16} {
		t.Run(p.String(), func(t *testing.T) { backendtest.RunRounded(t, device.Backend(p)) })
	}
}

func TestConformanceAtLargerSizes(t *testing.T) {
	testenv.Long(t)
	gpu := start(t, cudatest.Driver(t)).Backend(cuda.BF16)
	for name, run := range map[string]func(*conformance.Trial){
		"packed, in pieces":  func(t *conformance.Trial) { t.Product(nil, 384, 384, 530, true, false, tensor.GELU) },
		"packed, transposed": func(t *conformance.Trial) { t.Product([]int{1}, 390, 387, 384, false, true, tensor.Tanh) },
		"convolution": func(t *conformance.Trial) {
			t.Convolve(2, 32, 32, 32, 72, 4, tensor.Window{Stride: 2, Pad: 1}, tensor.ReLU)
		},
		"convolution in pieces": func(t *conformance.Trial) {
			t.Convolve(1, 4, 4, 136, 136, 4, tensor.Window{Stride: 2, Pad: 1}, tensor.GELU)
		},
		"attention": func(t *conformance.Trial) { t.Attend(1, 2, 70, 197, 64, true, true) },
		"long rows": func(t *conformance.Trial) { t.Rows(3, 3000); t.Sums(1, 40_000, 1) },
	} {
		if err := (conformance.Case{Name: name, Run: run}).Check(gpu); err != nil {
			t.Error(err)
		}
	}
}

func TestEachPrecisionRoundsToNearest(t *testing.T) {
	device := start(t, cudatest.Driver(t))
	const x = 1 + 0x1p-8 + 0x1p-10 + 0x1p-11 + 0x1p-20
	for p, want := range map[cuda.Precision]float32{cuda.FP32: x, cuda.TF32: 1 + 0x1p-8 + 0x1p-9, cuda.BF16: 1 + 0x1p-7} {
		b := device.Backend(p)
		operand, one, y := tensor.FromFloats(b, []float32{x}, 1, 1), tensor.FromFloats(b, []float32{1}, 1, 1), tensor.New(b, tensor.Float32, 1, 1)
		for _, pair := range [][2]*tensor.Tensor{{operand, one}, {one, operand}} {
			if b.MatMul(y, pair[0], pair[1], tensor.Epilogue{}); y.Item() != want {
				t.Errorf("%v: got %x, want %x", p, y.Item(), want)
			}
		}
	}
}

// Training stops when a loss is not finite, so no kernel may hide a NaN.
func TestNaNSurvives(t *testing.T) {
	device := start(t, cudatest.Driver(t))
	for p := cuda.FP32; p <= cuda.BF16; p++ {
		b := device.Backend(p)
		x := tensor.FromFloats(b, []float32{1, float32(math.NaN())}, 1, 2)
		y, softmax := tensor.New(b, tensor.Float32, 1, 1), tensor.New(b, tensor.Float32, 1, 2)
		b.MatMul(y, x, x.T(), tensor.Epilogue{Activation: tensor.ReLU})
		product := y.Item()
		if b.Softmax(softmax, y, x); !math.IsNaN(float64(product)) || !math.IsNaN(float64(y.Item())) {
			t.Errorf("%v: the product is %v and the log sum %v", p, product, y.Item())
		}
	}
}

func TestTransfersKeepEveryBit(t *testing.T) {
	b := start(t, cudatest.Driver(t)).Backend(cuda.FP32)
	for _, n := range []int{0, 6, 2_200_000} { // the last is more than the staging memory holds
		want := make([]int, n)
		for i := range want {
			want[i] = int(int32(i * -0x3779b1)) // denormals and NaNs, if they were floats
		}
		if got := tensor.New(b, tensor.Int32, n).SetInts(want).Ints(); !slices.Equal(got, want) {
			t.Errorf("%d integers came back changed", n)
		}
	}
	x := tensor.New(b, tensor.Int32, 2, 2)
	if x.T().SetInts([]int{-1, 2, 3, 4}); !slices.Equal(x.Ints(), []int{-1, 3, 2, 4}) || !slices.Equal(x.T().Ints(), []int{-1, 2, 3, 4}) {
		t.Errorf("a transposed write gave %v", x.Ints())
	}
}

func TestStagingIsNotReusedEarly(t *testing.T) {
	b := start(t, cudatest.Driver(t)).Backend(cuda.FP32)
	const n, writes = 300_000, 9
	x, firsts := tensor.New(b, tensor.Float32, n), tensor.New(b, tensor.Float32, writes)
	var want []float32
	for i := range writes {
		want = append(want, float32(i))
		b.Copy(firsts.Narrow(0, i, 1), x.SetFloats(slices.Repeat(want[i:], n)).Narrow(0, 0, 1))
	}
	if got := firsts.Floats(); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestManyGoroutinesShareADevice(t *testing.T) {
	b := start(t, cudatest.Driver(t)).Backend(cuda.BF16)
	var group sync.WaitGroup
	for _, c := range slices.Concat(conformance.Methods, conformance.Products, slices.Repeat([]conformance.Case{conformance.Repeats(12)}, 3)) {
		group.Go(func() {
			if err := c.Check(b); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
}

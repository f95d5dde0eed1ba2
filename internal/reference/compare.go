package reference

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gestalt/gestalt/kernels"
	"github.com/gestalt/gestalt/tensor"
)

// Tolerance allows for float32 sums taken in another order.
const Tolerance = 1e-4

// Close requires the same shape, and each element within tolerance·(1 + |want|). NaN is close to nothing.
func Close(t testing.TB, what string, got, want *tensor.Tensor, tolerance float64) {
	t.Helper()
	if got == nil || !got.Shape().Equal(want.Shape()) {
		t.Errorf("%s: got %v, want %v", what, got, want)
		return
	}
	gots, wants := got.Floats(), want.Floats()
	for i := range wants {
		if g, w := float64(gots[i]), float64(wants[i]); g != w && !(math.Abs(g-w)/(1+math.Abs(w)) <= tolerance) {
			t.Errorf("%s: element %d of %v is %v, want %v", what, i, got.Shape(), gots[i], wants[i])
			return
		}
	}
}

// Random returns a lasting tensor, uniform in ±1.
func Random(rng *rand.Rand, shape ...int) *tensor.Tensor {
	values := make([]float32, tensor.Shape(shape).Size())
	for i := range values {
		values[i] = 2*rng.Float32() - 1
	}
	return tensor.FromFloats(tensor.CPU{}, values, shape...)
}

// OnPath runs f on one kernel path. The path is global, so no other test may run meanwhile.
func OnPath(t testing.TB, path string, f func()) {
	use := func(path string) {
		if err := kernels.Use(path); err != nil {
			t.Fatal(err)
		}
	}
	before, _ := kernels.Path()
	defer use(before)
	use(path)
	f()
}

// OnEveryPath runs test once [OnPath] for each.
func OnEveryPath(t *testing.T, test func(*testing.T)) {
	for _, path := range kernels.Paths() {
		OnPath(t, path, func() { t.Run(path, test) })
	}
}

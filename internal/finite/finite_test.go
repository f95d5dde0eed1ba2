package finite

import (
	"math"
	"testing"
)

func TestOnlyNaNAndTheInfinitiesAreNotFinite(t *testing.T) {
	if !Is(-math.MaxFloat64) || !All([]float32{0, math.MaxFloat32, -math.MaxFloat32}) || !All(nil) {
		t.Error("a number was refused")
	}
	for _, x := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
		if Is(x) || All([]float32{1, float32(x), 1}) {
			t.Errorf("%v passed", x)
		}
	}
}

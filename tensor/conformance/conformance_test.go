package conformance_test

import (
	"math"
	"testing"

	"github.com/gestalt/gestalt/tensor/conformance"
)

func TestCompare(t *testing.T) {
	inf, nan := float32(math.Inf(1)), float32(math.NaN())
	want := [][]float32{{1, inf}}
	if err := conformance.Compare([][]float32{{1.0001, inf}}, want, conformance.Tolerance); err != nil {
		t.Error(err)
	}
	for _, wrong := range [][][]float32{
		{{1.01, inf}}, {{nan, inf}}, {{1, 1e38}}, {{1, -inf}},
		{{1, inf}, {2}}, {{1, inf, 2}}, {{1}}, nil,
	} {
		if conformance.Compare(wrong, want, conformance.Tolerance) == nil {
			t.Errorf("%v passed for %v", wrong, want)
		}
	}
}

package tensor_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gestalt/gestalt/internal/reference"
	"github.com/gestalt/gestalt/tensor"
)

var cpu tensor.CPU

func counting() *tensor.Tensor {
	return tensor.New(cpu, tensor.Int32, 2, 3).SetInts([]int{-1, 0, 1, 2, 3, 4})
}

func TestViews(t *testing.T) {
	x := counting()
	for name, c := range map[string]struct {
		view              *tensor.Tensor
		shape, want       []int
		contiguous, whole bool
	}{
		"reshaped":     {x.Reshape(-1, 1, 2), []int{3, 1, 2}, []int{-1, 0, 1, 2, 3, 4}, true, true},
		"transposed":   {x.T(), []int{3, 2}, []int{-1, 2, 0, 3, 1, 4}, false, false},
		"permuted":     {x.Reshape(2, 3, 1).Permute(-1, 0, 1), []int{1, 2, 3}, []int{-1, 0, 1, 2, 3, 4}, true, true},
		"a row":        {x.Narrow(0, 1, 1), []int{1, 3}, []int{2, 3, 4}, true, false},
		"some columns": {x.Narrow(-1, 1, 2), []int{2, 2}, []int{0, 1, 3, 4}, false, false},
		"nothing":      {x.T().Narrow(0, 3, 0), []int{0, 2}, nil, true, false},
		"expanded":     {x.Narrow(1, 0, 1).Expand(1, 2, 3), []int{1, 2, 3}, []int{-1, -1, -1, 2, 2, 2}, false, false},
	} {
		v := c.view
		if !v.Shape().Equal(c.shape) || !slices.Equal(v.Ints(), c.want) || v.Contiguous() != c.contiguous || v.Whole() != c.whole || !v.Shares(x) {
			t.Errorf("%s: %v holds %v, contiguous %v, whole %v", name, v, v.Ints(), v.Contiguous(), v.Whole())
		}
	}
}

func TestMistakesPanic(t *testing.T) {
	x := counting()
	for want, mistake := range map[string]func(){
		"Reshape on [3 2] and [6]: the tensor is not contiguous": func() { x.T().Reshape(6) },
		"Reshape on [2 3] and [4 -1]":                            func() { x.Reshape(4, -1) },
		"Reshape on [2 3] and [-2 -3]":                           func() { x.Reshape(-2, -3) },
		"[2 3]: there is no axis -3":                             func() { x.Dim(-3) },
		"Narrow on [2 3]":                                        func() { x.Narrow(0, -1, 1) },
		"New on [-1]":                                            func() { tensor.New(cpu, tensor.Float32, -1) },
		"New on [65536 65536 65536 65536]":                       func() { tensor.New(cpu, tensor.Float32, 1<<16, 1<<16, 1<<16, 1<<16) },
		"Expand on [2 3] and [-1 2 3]":                           func() { x.Expand(-1, 2, 3) },
		"axis 1 has no":                                          func() { x.Narrow(1, 1, math.MaxInt) },
		"Item on [2 3]":                                          func() { x.Item() },
		"SetInts on [2 3]":                                       func() { x.SetInts([]int{1}) },
		"ReadFloats on [2 3]":                                    func() { x.Floats() },
	} {
		reference.Panic(t, want, mistake)
	}
}

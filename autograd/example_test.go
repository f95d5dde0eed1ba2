package autograd_test

import (
	"fmt"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/tensor"
)

// An op of your own is its result, and a function that passes the gradient back.
func ExampleTape_Record() {
	cube := func(x *autograd.Var) *autograd.Var {
		t, b := x.Tape(), x.Tape().Backend()
		square, y := t.New(x.Shape()...), t.New(x.Shape()...)
		b.Zip(tensor.Mul, square, x.Value(), x.Value())
		b.Zip(tensor.Mul, y, square, x.Value())
		return t.Record("Cube", y, []*autograd.Var{x}, func(dy *tensor.Tensor) {
			b.Zip(tensor.Mul, dy, dy, square) // dx = dy·3x²
			b.Affine(dy, dy, 3, 0)
			x.Accumulate(dy)
		})
	}

	w := tensor.FromFloats(tensor.CPU{}, []float32{1, 2, 3}, 3)
	tape := autograd.NewTape(tensor.CPU{}, autograd.Train)
	y := cube(tape.Param(w))
	tape.Backward(y.Sum())
	fmt.Println(y.Floats(), tape.Grad(w).Floats())
	// Output: [1 8 27] [3 12 27]
}

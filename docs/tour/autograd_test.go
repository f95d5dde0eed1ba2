package tour

import (
	"fmt"
	"image"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/env/puzzle"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/tensor"
)

func Example_autograd() {
	w := tensor.FromFloats(tensor.CPU{}, []float32{2})
	tape := autograd.NewTape(tensor.CPU{}, autograd.Train)
	tape.Hook = func(e autograd.Event) {
		if e.Backward {
			fmt.Println("back through", e.Op, "its first input gets", e.Inputs[0].Grad().Item())
		} else {
			fmt.Println(e.Op, "gives", e.Output.Item())
		}
	}
	x, target := tape.Input([]float32{3}), tape.Input([]float32{1})
	miss := tape.Param(w).Mul(x).Sub(target)
	tape.Backward(miss.Mul(miss))
	fmt.Println("dL/dw is", tape.Grad(w).Item())
	// Output:
	// Mul gives 6
	// Sub gives 5
	// Mul gives 25
	// back through Mul its first input gets 10
	// back through Sub its first input gets 10
	// back through Mul its first input gets 30
	// dL/dw is 30
}

func Example_pixel() {
	picture := &image.Gray{Rect: image.Rect(0, 0, 3, 3), Stride: 3, Pix: []uint8{
		255, 153, 255,
		255, 51, 255, // we follow the 51
		255, 255, 255,
	}}
	ink := make([]float32, 9)
	puzzle.Ink(ink, 3, picture)

	scope := nn.NewScope(tensor.CPU{}, seeded())
	conv := nn.NewConv(scope.In("conv"), 1, 1, nn.Filter{Size: 2, Stride: 1}).Then(tensor.ReLU)
	head := nn.NewLinear(scope.In("head"), 4, 2)
	conv.Weight.Value.SetFloats([]float32{1, -1, 0.5, 2})
	head.Weight.Value.SetFloats([]float32{1, 0, 0, 1, 1, 0, 0, 1})

	tape := autograd.NewTape(tensor.CPU{}, autograd.Train)
	tape.Hook = func(e autograd.Event) {
		if e.Op == "" && e.Backward {
			fmt.Printf("%s gets  %.2f\n", e.Path, e.Grad.Floats())
		} else if e.Op == "" {
			fmt.Printf("%s gives %.2f\n", e.Path, e.Output.Floats())
		}
	}
	pixels := tensor.FromFloats(tensor.CPU{}, ink, 1, 3, 3, 1)
	forward := func() *autograd.Var {
		features := conv.Forward(tape.Param(pixels)).Reshape(1, 4) // Param asks for the pixels' gradient
		return nn.CrossEntropy(head.Forward(features), []int{0})
	}
	loss := forward()
	fmt.Printf("loss %.2f\n", loss.Item())
	tape.Backward(loss)
	fmt.Printf("the filter gets %.2f\n", tape.Grad(conv.Weight.Value).Floats())
	fmt.Printf("the pixel gets %.2f\n", tape.Grad(pixels).Floats()[4])

	tape.Hook, ink[4] = nil, ink[4]+0.001
	pixels.SetFloats(ink)
	fmt.Printf("measured by a nudge: %.2f\n", (forward().Item()-loss.Item())/0.001)
	// Output:
	// conv gives [1.20 0.80 0.00 0.80]
	// head gives [1.20 1.60]
	// loss 0.91
	// head gets  [-0.60 0.60]
	// conv gets  [-0.60 0.60 -0.60 0.60]
	// the filter gets [0.72 -0.24 0.48 -0.48]
	// the pixel gets -0.30
	// measured by a nudge: -0.30
}

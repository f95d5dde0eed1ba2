package tour

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/tensor"
)

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func Example_attention() {
	tape := autograd.NewTape(tensor.CPU{}, autograd.Infer)
	// One sequence of three tokens, each of width 2.
	q := tape.Input([]float32{0, 4, 4, 0, 0, 0}, 1, 3, 2)
	k := tape.Input([]float32{1, 0, 0, 1, -1, -1}, 1, 3, 2)
	v := tape.Input([]float32{10, 0, 0, 10, 5, 5}, 1, 3, 2)

	weights := q.MatMul(k.T()).Scale(1 / math.Sqrt2).Softmax() // [1, queries, keys]
	for query := range 3 {
		fmt.Printf("query %d weighs the keys %.2f\n", query, weights.Select(1, query).Floats())
	}
	fmt.Printf("by hand %.1f\n", weights.MatMul(v).Floats())
	fmt.Printf("fused   %.1f\n", autograd.Attention(q, k, v, 1, autograd.Mask{}).Floats())
	fmt.Printf("causal  %.1f\n", autograd.Attention(q, k, v, 1, autograd.Mask{Causal: true}).Floats())
	// Output:
	// query 0 weighs the keys [0.06 0.94 0.00]
	// query 1 weighs the keys [0.94 0.06 0.00]
	// query 2 weighs the keys [0.33 0.33 0.33]
	// by hand [0.6 9.4 9.4 0.6 5.0 5.0]
	// fused   [0.6 9.4 9.4 0.6 5.0 5.0]
	// causal  [10.0 0.0 9.4 0.6 5.0 5.0]
}

func Example_quantizer() {
	scope := nn.NewScope(tensor.CPU{}, seeded())
	quantizer := nn.NewQuantizer(scope, nn.QuantizerConfig{Codes: 3, Width: 2, Commitment: 0.25})
	quantizer.Codebook.Value.SetFloats([]float32{0, 0, 1, 0, 0, 1})
	z := tensor.FromFloats(tensor.CPU{}, []float32{0.8, 0.4}, 1, 2) // as if from the encoder

	tape := autograd.NewTape(tensor.CPU{}, autograd.Train)
	code, token, _ := quantizer.Forward(tape.Param(z))
	fmt.Println("token", token.Ints(), "stands for", code.Floats())
	tape.Backward(code.Dot(tape.Input([]float32{3, 7}, 1, 2))) // a decoder whose gradient is (3, 7)
	fmt.Println("from the decoder, z gets", tape.Grad(z).Floats())

	tape.Reset()
	_, _, loss := quantizer.Forward(tape.Param(z))
	tape.Backward(loss)
	fmt.Printf("from the codebook's loss, z gets %.2f\n", tape.Grad(z).Floats())
	fmt.Printf("and its code gets %.2f\n", tape.Grad(quantizer.Codebook.Value).Narrow(0, 1, 1).Floats())
	// Output:
	// token [1] stands for [1 0]
	// from the decoder, z gets [3 7]
	// from the codebook's loss, z gets [-0.05 0.10]
	// and its code gets [0.20 -0.40]
}

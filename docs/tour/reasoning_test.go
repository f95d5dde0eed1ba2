package tour

import (
	"fmt"
	"image"
	"math"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/env/puzzle"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/ucgs"
	"github.com/gestalt/gestalt/nn/vqvae"
	"github.com/gestalt/gestalt/search/solve"
	"github.com/gestalt/gestalt/tensor"
)

// alike believes that a panel has about the mean shade of the others.
type alike struct{}

func (alike) LogScores(queries []solve.Query) ([][]float32, error) {
	scores := make([][]float32, len(queries))
	for i, q := range queries {
		var sum, count float32
		for _, panel := range q.Context {
			if panel != nil {
				sum, count = sum+float32(panel.Pix[0]), count+1
			}
		}
		for _, candidate := range q.Candidates {
			gap := float32(candidate.Pix[0]) - sum/count
			scores[i] = append(scores[i], -gap*gap) // the log of a bell curve
		}
	}
	return scores, nil
}

func Example_judgment() {
	shades := func(greys ...uint8) (panels []*image.Gray) {
		for _, grey := range greys {
			panels = append(panels, &image.Gray{Pix: []uint8{grey}, Stride: 1, Rect: image.Rect(0, 0, 1, 1)})
		}
		return panels
	}
	problems := []puzzle.Problem{
		{Task: puzzle.RPM, Context: shades(5, 5, 5, 5, 5, 5, 5, 5), Candidates: shades(1, 9, 6, 8)},
		{Task: puzzle.OddOneOut, Candidates: shades(2, 8, 2, 2)},
	}
	judgments, err := solve.Judge(alike{}, problems)
	check(err)
	for i, j := range judgments {
		fmt.Println(problems[i].Task, "answer", j.Answer, "scores", j.Scores)
	}
	// Output:
	// rpm answer 2 scores [-16 -16 -1 -9]
	// odd answer 1 scores [-4 -36 -4 -4]
}

func Example_likelihood() {
	// Untrained, and so small that a panel is four tokens, each 0 or 1.
	config := ucgs.Paper()
	config.Transformer = nn.TransformerConfig{Layers: 1, Width: 8, Heads: 2, Hidden: 8}
	config.Tokenizer = vqvae.Config{Side: 16, Channels: 1, Halvings: 3, Width: 4, Hidden: 4, Quantizer: nn.QuantizerConfig{Codes: 2, Width: 4}}
	model := ucgs.New(nn.NewScope(tensor.CPU{}, seeded()), config)

	tape := autograd.NewTape(tensor.CPU{}, autograd.Infer)
	concepts := model.Describe(tape, []int{0, 0, 1, 1, 0, 1, 0, 1})          // equation 4, on two panels
	predicted := model.Predict(concepts.Unsqueeze(0), []int{0, 1}, []int{2}) // equation 5, for the third
	total := 0.0
	for panel := range 16 {
		tokens := []int{panel & 1, panel >> 1 & 1, panel >> 2 & 1, panel >> 3}
		total += math.Exp(float64(model.LogLikelihood(predicted, tokens).Item())) // equations 6 and 7
	}
	fmt.Printf("concepts %v, predicted %v, total probability %.3f\n", concepts.Shape(), predicted.Shape(), total)
	// Output: concepts [2 8 8], predicted [1 8 8], total probability 1.000
}

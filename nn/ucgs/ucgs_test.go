package ucgs_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/internal/reference"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/ucgs"
	"github.com/gestalt/gestalt/nn/vqvae"
	"github.com/gestalt/gestalt/tensor"
)

const panels, tokens = 4, 4

func tiny(t *testing.T) (file *reference.File, model *ucgs.Model, params nn.Params) {
	config := ucgs.Config{Concepts: 3, Positions: 5, Transformer: nn.TransformerConfig{Layers: 2, Width: 8, Heads: 2, Hidden: 12},
		Tokenizer: vqvae.Config{Side: 32, Channels: 1, Halvings: 4, Width: 6, Hidden: 2, Quantizer: nn.QuantizerConfig{Codes: 7, Width: 4}}}
	file = reference.Open(t, "tiny")
	params = file.Restore(func(s nn.Scope) { model = ucgs.New(s, config) })
	return file, model, params
}

func TestTrainsAsPyTorchDoes(t *testing.T) {
	file, model, params := tiny(t)
	file.Replay(params, func(tape *autograd.Tape) *autograd.Var {
		return model.Loss(tape, file.Ints("tokens"), panels, file.Ints("hidden"))
	})
}

// The cache and teacher forcing are two routes to one distribution.
func TestSamplesFollowTheLikelihood(t *testing.T) {
	const draws = 20000
	file, model, _ := tiny(t)
	tape := autograd.NewTape(tensor.CPU{}, autograd.Infer)
	predicted := model.Predict(model.Describe(tape, file.Ints("tokens")[:2*tokens]).Unsqueeze(0), []int{4, 0}, []int{2})
	sampled := model.Sample(predicted.Expand(predicted.Shape().With(0, draws)...), rand.New(rand.NewPCG(1, 2)))

	counts := map[[tokens]int]float64{}
	for panel := range slices.Chunk(sampled, tokens) {
		counts[[tokens]int(panel)]++
	}
	checked := 0
	for panel, count := range counts {
		if count < 50 {
			continue
		}
		checked++
		if want := draws * math.Exp(float64(model.LogLikelihood(predicted, panel[:]).Item())); math.Abs(count-want) > 4*math.Sqrt(want) {
			t.Errorf("%v was drawn %v times, want about %.0f", panel, count, want)
		}
	}
	if checked < 10 {
		t.Errorf("only %d panels were common enough to check", checked)
	}
}

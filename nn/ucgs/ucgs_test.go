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
	config := ucgs.Config{Concepts: 3, Positions: 5, Tied: true, Transformer: nn.TransformerConfig{Layers: 2, Width: 8, Heads: 2, Hidden: 12},
		Tokenizer: vqvae.Config{Side: 32, Channels: 1, Halvings: 4, Width: 6, Hidden: 2, Quantizer: nn.QuantizerConfig{Codes: 7, Width: 4}}}
	file = reference.Open(t, "tiny")
	params = file.Restore(func(s nn.Scope) { model = ucgs.New(s, config) })
	return file, model, params
}

func TestTrainsAsPyTorchDoes(t *testing.T) {
	file, model, params := tiny(t)
	var lesson ucgs.Lesson
	for first := 0; first < len(file.Ints("tokens"))/tokens; first += panels {
		for _, missing := range file.Ints("hidden") {
			lesson.Add([]int{first, first + 1, first + 2, first + 3}, missing)
		}
		lesson.Own, lesson.Unprompted = append(lesson.Own, first), append(lesson.Unprompted, first+2)
	}
	file.Replay(params, func(tape *autograd.Tape) *autograd.Var { return model.Loss(tape, file.Ints("tokens"), lesson) })
}

// Each score can be had from the losses of lessons about one panel.
func TestScoresAgreeWithTheLoss(t *testing.T) {
	file, model, _ := tiny(t)
	tape, given := autograd.NewTape(tensor.CPU{}, autograd.Infer), file.Ints("tokens")[:3*tokens]
	tape.Rand = rand.New(rand.NewPCG(1, 2))
	likelihoodAndRatio := func(forget float64) (likelihood, ratio float32) {
		lesson := ucgs.Lesson{Forget: forget}
		lesson.Add([]int{0, 1, 2}, 2)
		likelihood = -tokens * model.Loss(tape, given, lesson).Item()
		lesson.Unprompted = []int{2}
		return likelihood, 2*likelihood + 2*tokens*model.Loss(tape, given, lesson).Item()
	}
	likelihood, ratio := likelihoodAndRatio(0)
	_, forgetful := likelihoodAndRatio(1)
	predicted := model.Predict(model.Describe(tape, given[:2*tokens]).Unsqueeze(0), []int{0, 1}, []int{2})
	rank := func(score ucgs.Score) float32 { return model.Rank(score, predicted, given[2*tokens:]).Item() }
	for score, want := range map[ucgs.Score]float32{ucgs.LogLikelihood: likelihood, ucgs.Ratio: ratio, ucgs.TwoRatios: ratio + forgetful/2} {
		if got := rank(score); math.Abs(float64(got-want)) > 1e-4 || forgetful == ratio {
			t.Errorf("%s is %v, want %v", score, got, want)
		}
	}
	// A mean of probabilities lies between their geometric mean and one.
	if mean := float64(rank(ucgs.SumOfProbabilities)) - math.Log(tokens); mean <= float64(likelihood/tokens) || mean >= 0 {
		t.Errorf("the logarithm of the mean probability is %v, and the mean logarithm %v", mean, likelihood/tokens)
	}
}

func TestTuningReachesTheEncoderWithTheSameLoss(t *testing.T) {
	_, model, params := tiny(t)
	tape, rng, ink := autograd.NewTape(tensor.CPU{}, autograd.Probe), rand.New(rand.NewPCG(1, 2)), make([]float32, 2*32*32)
	for i := range ink {
		ink[i] = rng.Float32()
	}
	var lesson ucgs.Lesson
	lesson.Add([]int{0, 1}, 1)
	images := tape.Input(ink, 2, 32, 32, 1)
	loss := model.TuningLoss(model.VQVAE.Embed(images), lesson)
	if frozen := model.Loss(tape, model.VQVAE.Encode(images).Ints(), lesson).Item(); loss.Item() != frozen {
		t.Errorf("the loss is %v, but %v when frozen", loss.Item(), frozen)
	}
	tape.Backward(loss)
	if grad := tape.Grad(params.Under("tokenizer.encoder.out")[0].Value); grad == nil || slices.Max(grad.Floats()) == slices.Min(grad.Floats()) {
		t.Error("no gradient reached the encoder")
	}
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

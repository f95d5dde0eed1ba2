package ablation

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/ucgs"
	"github.com/gestalt/gestalt/nn/vqvae"
	"github.com/gestalt/gestalt/tensor"
)

const panels, side = 6, 8

func tiny(predictor, backbone string) (*Model, nn.Params) {
	s := nn.NewScope(tensor.CPU{}, rand.New(rand.NewPCG(1, 2))).Amplified(1.5) // so that slopes stand out from rounding
	model := New(s, Config{Predictor: predictor, Backbone: backbone, Positions: 3, MonoWidth: 6, Slots: 3, SlotWidth: 8,
		Transformer: nn.TransformerConfig{Layers: 1, Width: 8, Heads: 2, Hidden: 12},
		Tokenizer:   vqvae.Config{Side: side, Channels: 1, Stem: 2, Halvings: 1, Width: 8, Hidden: 4, Quantizer: nn.QuantizerConfig{Codes: 9, Width: 4}}})
	return model, s.Params()
}

func noise(t *autograd.Tape, shape ...int) *autograd.Var {
	rng, values := rand.New(rand.NewPCG(3, 4)), make([]float32, tensor.Shape(shape).Size())
	for i := range values {
		values[i] = float32(rng.NormFloat64())
	}
	return t.Input(values, shape...)
}

// checkGradients requires each weight to have a gradient, and a small step along
// it to change the loss as much as it promises.
func checkGradients(t *testing.T, params nn.Params, loss func(*autograd.Tape) *autograd.Var) {
	run := func() (*autograd.Tape, *autograd.Var) {
		tape := autograd.NewTape(tensor.CPU{}, autograd.Train)
		tape.Rand = rand.New(rand.NewPCG(5, 6))
		return tape, loss(tape)
	}
	tape, value := run()
	tape.Backward(value)
	trainable, checked := slices.DeleteFunc(params, func(p *nn.Param) bool { return !p.Trainable }), 0
	for _, p := range trainable {
		if tape.Grad(p.Value) == nil {
			t.Fatalf("%s has no gradient", p.Name)
		}
		grad, start := tape.Const(tape.Grad(p.Value)), p.Value.Floats()
		slope := math.Sqrt(float64(grad.Dot(grad).Item()))
		if slope < 0.01 { // too flat for float32, as the bias of a key always is
			continue
		}
		moved := func(step float64) float64 {
			p.Value.SetFloats(tape.Input(start, grad.Shape()...).Add(grad.Scale(float32(step / slope))).Floats())
			defer p.Value.SetFloats(start)
			_, value := run()
			return float64(value.Item())
		}
		// A long step may cross the corner of a ReLU, and a short one is lost in rounding.
		if checked++; !slices.ContainsFunc([]float64{3e-3, 5e-4, 1e-4}, func(h float64) bool { return math.Abs((moved(h)-moved(-h))/(2*h*slope)-1) < 0.02 }) {
			t.Errorf("%s: the loss does not have the slope %v", p.Name, slope)
		}
	}
	if 3*checked < 2*len(trainable) {
		t.Errorf("only %d of %d weights were checked", checked, len(trainable))
	}
}

func TestEveryPairingHasTheRightGradients(t *testing.T) {
	var q ucgs.Questions
	q.Add([]int{0, 1, 2}, 2)
	q.Add([]int{5, 3, 4}, 0)
	for _, predictor := range Predictors {
		for _, backbone := range Backbones {
			t.Run(predictor+"-"+backbone, func(t *testing.T) {
				model, params := tiny(predictor, backbone)
				params = slices.DeleteFunc(params, func(p *nn.Param) bool { return strings.HasPrefix(p.Name, ucgs.TokenizerPath) })
				checkGradients(t, params, func(tape *autograd.Tape) *autograd.Var {
					return model.Loss(model.Vision.Patches(noise(tape, panels, side, side, 1)), q)
				})
			})
		}
	}
}

// The patch backbone rounds to codes, so package vqvae compares it with PyTorch instead.
func TestContinuousBackbonesHaveTheRightGradients(t *testing.T) {
	for _, backbone := range []string{"mono", "slots"} {
		t.Run(backbone, func(t *testing.T) {
			model, params := tiny("tf", backbone)
			checkGradients(t, params.Under(ucgs.TokenizerPath), func(tape *autograd.Tape) *autograd.Var {
				images := noise(tape, panels, side, side, 1)
				rebuilt, _ := model.Vision.Rebuild(model.Vision.Embed(images))
				return rebuilt.Dot(images)
			})
		})
	}
}

func TestDrawingPatchesIsRebuilding(t *testing.T) {
	for _, backbone := range Backbones {
		model, _ := tiny("tf", backbone)
		images := noise(autograd.NewTape(tensor.CPU{}, autograd.Infer), panels, side, side, 1)
		rebuilt, _ := model.Vision.Rebuild(model.Vision.Embed(images))
		if gap := nn.MSE(model.Vision.Draw(model.Vision.Patches(images)), rebuilt).Item(); gap > 1e-10 {
			t.Errorf("%s: they differ by %v", backbone, gap)
		}
	}
}

func TestDivergenceOfKnownGaussians(t *testing.T) {
	tape := autograd.NewTape(tensor.CPU{}, autograd.Infer)
	row := func(values ...float32) *autograd.Var { return tape.Input(values, 1, len(values)) }
	got := gaussian{row(1, 5), row(1, 3)}.divergence(gaussian{row(3, 5), row(2, 3)}).Item()
	if want := math.Ln2 + (1+4)/8.0 - 0.5; math.Abs(float64(got)-want) > 1e-6 {
		t.Errorf("got %v, want %v", got, want)
	}
}

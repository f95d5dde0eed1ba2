package backendtest

import (
	"math/rand/v2"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/clip"
	"github.com/gestalt/gestalt/nn/text"
	"github.com/gestalt/gestalt/nn/ucgs"
	"github.com/gestalt/gestalt/nn/vit"
	"github.com/gestalt/gestalt/nn/vqvae"
	"github.com/gestalt/gestalt/tensor"
	"github.com/gestalt/gestalt/train"
)

// A Model is a very small one, with a loss on batches that it draws from the tape's Rand.
type Model struct {
	Name  string
	Build func(nn.Scope) (loss func(t *autograd.Tape, batch int) *autograd.Var)
}

var (
	transformer = nn.TransformerConfig{Layers: 1, Width: 8, Heads: 2, Hidden: 12, Dropout: 0.1}
	// Restarting codes reads the device in the middle of a step.
	tokenizer = vqvae.Config{Side: 16, Channels: 1, Halvings: 3, Width: 8, Hidden: 3,
		Quantizer: nn.QuantizerConfig{Codes: 6, Width: 4, Commitment: 0.25, Decay: 0.9, Restart: 0.03}}
)

// Models has every kind of layer among them.
var Models = []Model{
	{"VQ-VAE", func(s nn.Scope) func(*autograd.Tape, int) *autograd.Var {
		m := vqvae.New(s, tokenizer)
		return func(t *autograd.Tape, batch int) *autograd.Var { return m.Loss(images(t, batch, tokenizer.Side)) }
	}},
	{"UCGS", func(s nn.Scope) func(*autograd.Tape, int) *autograd.Var {
		const panels = 3
		m := ucgs.New(s, ucgs.Config{Concepts: 2, Positions: panels, Transformer: transformer, Tokenizer: tokenizer})
		return func(t *autograd.Tape, batch int) *autograd.Var {
			var lesson ucgs.Lesson
			for i := range batch {
				lesson.Add([]int{i * panels, i*panels + 1, i*panels + 2}, t.Rand.IntN(panels))
			}
			return m.Loss(t, tokens(t, batch*panels*tokenizer.Tokens(), tokenizer.Quantizer.Codes), lesson)
		}
	}},
	clipWith("cnn"),
	clipWith("vit"),
}

func clipWith(tower string) Model {
	c := clip.Config{Width: 8, Temperature: 0.5, Dropout: 0.2, Tower: tower,
		CNN:  clip.CNNConfig{Side: 8, Channels: []int{4, 6}, Strides: []int{2, 1}},
		ViT:  vit.Config{Side: 8, Channels: 1, Patch: 4, ClassToken: true, TransformerConfig: transformer},
		Text: text.Config{Vocabulary: text.Vocabulary{"bird", "cat", "dog"}, TransformerConfig: transformer}}
	return Model{"CLIP " + tower, func(s nn.Scope) func(*autograd.Tape, int) *autograd.Var {
		m := clip.New(s, c)
		return func(t *autograd.Tape, batch int) *autograd.Var {
			prompts := make([]string, batch)
			for i := range prompts {
				prompts[i] = []string{"", "cat", "dog bird"}[i%3]
			}
			return m.Contrastive(m.Images(images(t, batch, c.Side())), m.Texts(t, prompts))
		}
	}}
}

func images(t *autograd.Tape, batch, side int) *autograd.Var {
	pixels := make([]float32, batch*side*side)
	for i := range pixels {
		pixels[i] = t.Rand.Float32()
	}
	return t.Input(pixels, batch, side, side, 1)
}

func tokens(t *autograd.Tape, n, limit int) []int {
	values := make([]int, n)
	for i := range values {
		values[i] = t.Rand.IntN(limit)
	}
	return values
}

// train takes a few steps of Adam, and returns the first one's gradients and every loss. It
// leaves out the weights: Adam makes a full step of the noise in a gradient that should be zero.
func (m Model) train(b tensor.Backend) (gradients, losses [][]float32) {
	scope := nn.NewScope(b, rand.New(rand.NewPCG(1, 2)))
	loss, tape := m.Build(scope), autograd.NewTape(b, autograd.Train)
	tape.Rand = rand.New(rand.NewPCG(3, 4))
	optimizer := train.NewAdam(scope.Params(), train.AdamConfig{WeightDecay: 0.1, Clip: 1})
	for step := range 3 {
		value := loss(tape, 3)
		tape.Backward(value)
		for _, p := range scope.Params() {
			if grad := tape.Grad(p.Value); grad != nil && step == 0 {
				gradients = append(gradients, grad.Floats())
			}
		}
		losses = append(losses, value.Floats())
		if err := optimizer.Update(tape, 2e-3); err != nil {
			panic(err)
		}
		tape.Reset()
	}
	return gradients, losses
}

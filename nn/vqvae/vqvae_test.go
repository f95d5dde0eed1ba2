package vqvae_test

import (
	"math/rand/v2"
	"testing"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/internal/reference"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/vqvae"
	"github.com/gestalt/gestalt/tensor"
)

func TestTrainsAsPyTorchDoes(t *testing.T) {
	config := vqvae.Config{Side: 32, Channels: 1, Halvings: 4, Width: 6, Hidden: 2, Quantizer: nn.QuantizerConfig{Codes: 7, Width: 4, Commitment: 0.25}}
	file := reference.Open(t, "tiny")
	var model *vqvae.Model
	params := file.Restore(func(s nn.Scope) { model = vqvae.New(s, config) })
	file.Replay(params, func(tape *autograd.Tape) *autograd.Var { return model.Loss(file.Input(tape, "images")) })
}

func TestPaperSizes(t *testing.T) {
	s := nn.NewScope(tensor.CPU{}, rand.New(rand.NewPCG(1, 2)))
	m, tape := vqvae.New(s, vqvae.Paper()), autograd.NewTape(s.Backend(), autograd.Infer)
	if got := s.Params().Count(); got != 1663427 { // as PyTorch counts the layers of appendix B.1
		t.Errorf("%d parameters", got)
	}
	tokens := m.Encode(tape.Const(tape.Zeros(2, 128, 128, 3)))
	if images := m.Decode(tape, tokens); !tokens.Shape().Equal(tensor.Shape{2, 16}) || !images.Shape().Equal(tensor.Shape{2, 128, 128, 3}) {
		t.Errorf("tokens %v, images %v", tokens.Shape(), images.Shape())
	}
}

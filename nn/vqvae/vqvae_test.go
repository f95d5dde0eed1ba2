package vqvae

import (
	"math/rand/v2"
	"testing"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/tensor"
)

func TestPaperSizes(t *testing.T) {
	s := nn.NewScope(tensor.CPU{}, rand.New(rand.NewPCG(1, 2)))
	m, tape := New(s, Paper()), autograd.NewTape(s.Backend(), autograd.Infer)
	if got := s.Params().Count(); got != 1663427 { // as PyTorch counts the layers of appendix B.1
		t.Errorf("%d parameters", got)
	}
	tokens := m.Encode(tape.Const(tape.Zeros(2, 128, 128, 3)))
	if images := m.Decode(tape, tokens); !tokens.Shape().Equal(tensor.Shape{2, 16}) || !images.Shape().Equal(tensor.Shape{2, 128, 128, 3}) {
		t.Errorf("tokens %v, images %v", tokens.Shape(), images.Shape())
	}
}

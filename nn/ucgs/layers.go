package ucgs

import (
	"cmp"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/tensor"
)

// A patchEmbedding joins each code to its position in the panel.
type patchEmbedding struct {
	positions *nn.Param // [tokens, code width]
	layers    nn.Sequence
}

func newPatchEmbedding(s nn.Scope, c Config) *patchEmbedding {
	code, width := c.Tokenizer.Quantizer.Width, c.Transformer.Width
	return &patchEmbedding{s.Param("positions", nn.Normal(1), c.Tokenizer.Tokens(), code), nn.Sequence{
		nn.NewLayerNorm(s.In("norm"), 2*code),
		nn.NewLinear(s.In("hidden"), 2*code, width).Then(tensor.ReLU),
		nn.NewLinear(s.In("out"), width, width),
	}}
}

// forward maps codes [panels, n, code width], at positions from first, to [panels, n, width].
func (e *patchEmbedding) forward(codes *autograd.Var, first int) *autograd.Var {
	positions := e.positions.On(codes.Tape()).Narrow(0, first, codes.Dim(1))
	return e.layers.Forward(autograd.Concat(2, codes, positions.Expand(codes.Shape()...)))
}

// A stack is a transformer decoder whose output is normalised.
type stack struct {
	*nn.Decoder
	norm *nn.LayerNorm
}

func newStack(s nn.Scope, c nn.TransformerConfig, layers int) *stack {
	c.Layers = cmp.Or(layers, c.Layers)
	return &stack{nn.NewDecoder(s, c, tensor.ReLU), nn.NewLayerNorm(s.In("norm"), c.Width)}
}

func (s *stack) forward(x, memory *autograd.Var, mask autograd.Mask) *autograd.Var {
	return s.norm.Forward(s.Forward(x, memory, mask, autograd.Mask{}))
}

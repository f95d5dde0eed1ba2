package contrastive

import (
	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/tensor"
)

// A Decoder draws the panel that has some concepts. It is an [Encoder] backwards.
type Decoder struct {
	path           string
	side           int
	cells, patches nn.Sequence
}

func newDecoder(s nn.Scope, c Config) *Decoder {
	s = s.Amplified(2) // nothing normalises the convolutions
	patch := c.Side / patches
	return &Decoder{s.Path(), c.Side, nn.Sequence{
		nn.NewLinear(s.In("embedding"), c.Concepts*c.ConceptWidth, c.Embedding),
		newBlocks(s, 1, c.Embedding),
		nn.NewLinear(s.In("cells"), c.Embedding, Cells*c.CellWidth()).Then(tensor.ReLU),
	}, nn.Sequence{
		nn.NewDeconv(s.At("convolutions", 0), c.CellWidth(), 2*c.Channels, toCells).Then(tensor.ReLU),
		nn.NewDeconv(s.At("convolutions", 1), 2*c.Channels, c.Channels, toEighths).Then(tensor.ReLU),
		nn.NewLinear(s.In("pixels"), c.Channels, patch*patch),
	}}
}

// Logits maps concepts [n, concepts, concept width] to ink before its sigmoid, [n, side, side, 1].
func (d *Decoder) Logits(concepts *autograd.Var) *autograd.Var {
	n, patch := concepts.Dim(0), d.side/patches
	x := d.cells.Forward(concepts.Reshape(n, -1)).Reshape(n, cellRows, cellRows, -1)
	x = d.patches.Forward(x).Reshape(n, patches, patches, patch, patch)
	return x.Transpose(2, 3).Reshape(n, d.side, d.side, 1)
}

// Forward maps concepts to panels, with 0 for white and 1 for black.
func (d *Decoder) Forward(concepts *autograd.Var) *autograd.Var {
	return concepts.Tape().Layer(d.path, func() *autograd.Var { return d.Logits(concepts).Sigmoid() })
}

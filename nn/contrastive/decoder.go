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
	embedding      *nn.Linear
	cells, patches nn.Sequence

	// Only a model with a [Protractor] has these.
	panelAngle, cellAngle *nn.Embedding
	turn                  nn.Sequence // one for all cells, so a shape's turns are learned once
}

func newDecoder(s nn.Scope, c Config) *Decoder {
	loud, patch := s.Amplified(2), c.Side/patches // nothing normalises the convolutions
	d := &Decoder{path: s.Path(), side: c.Side,
		embedding: nn.NewLinear(loud.In("embedding"), c.Concepts*c.ConceptWidth, c.Embedding),
		cells: nn.Sequence{
			newBlocks(loud, 1, c.Embedding),
			nn.NewLinear(loud.In("cells"), c.Embedding, Cells*c.CellWidth()).Then(tensor.ReLU),
		},
		patches: nn.Sequence{
			nn.NewDeconv(loud.At("convolutions", 0), c.CellWidth(), 2*c.Channels, toCells).Then(tensor.ReLU),
			nn.NewDeconv(loud.At("convolutions", 1), 2*c.Channels, c.Channels, toEighths).Then(tensor.ReLU),
		},
	}
	for i := range c.PatchLayers {
		d.patches = append(d.patches, nn.NewLinear(loud.At("patch", i), c.Channels, c.Channels).Then(tensor.ReLU))
	}
	d.patches = append(d.patches, nn.NewLinear(loud.In("pixels"), c.Channels, patch*patch))
	if c.AngleChannels > 0 {
		d.panelAngle = nn.NewEmbedding(s.In("panel_angle"), Angles, c.Embedding, 1)
		d.cellAngle = nn.NewEmbedding(s.In("cell_angle"), Angles, c.CellWidth(), 0.5)
		d.turn = newBlocks(s.In("turn"), 1, c.CellWidth())
	}
	return d
}

// Logits maps concepts [n, concepts, concept width] to ink before its sigmoid, [n, side, side, 1].
// Angles has [Places] for each panel. A model with no [Protractor] ignores them.
func (d *Decoder) Logits(concepts *autograd.Var, angles []int) *autograd.Var {
	t, n, patch := concepts.Tape(), concepts.Dim(0), d.side/patches
	x := d.embedding.Forward(concepts.Reshape(n, -1))
	if d.turn == nil {
		x = d.cells.Forward(x)
	} else {
		places := t.Indices(angles, n, Places)
		x = d.cells.Forward(x.Add(d.panelAngle.Forward(t, places).Select(1, 0)))
		x = d.turn.Forward(x.Reshape(n, Cells, -1).Add(d.cellAngle.Forward(t, places).Narrow(1, 1, Cells)))
	}
	x = d.patches.Forward(x.Reshape(n, cellRows, cellRows, -1)).Reshape(n, patches, patches, patch, patch)
	return x.Transpose(2, 3).Reshape(n, d.side, d.side, 1)
}

// Forward is Logits as panels, with 0 for white and 1 for black.
func (d *Decoder) Forward(concepts *autograd.Var, angles []int) *autograd.Var {
	return concepts.Tape().Layer(d.path, func() *autograd.Var { return d.Logits(concepts, angles).Sigmoid() })
}

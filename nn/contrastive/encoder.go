package contrastive

import (
	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/tensor"
)

// A panel is seen as 16×16 patches, then 8×8, and then 3×3 overlapping cells,
// whose centres are a quarter of the panel apart.
const (
	patches  = 16
	cellRows = 3
	// Cells counts the parts of a panel that [Encoder.See] describes, in reading order.
	Cells = cellRows * cellRows
)

var toEighths, toCells = nn.Filter{Size: 4, Stride: 2, Pad: 1}, nn.Filter{Size: 4, Stride: 2}

// CellWidth is the number of features of a cell.
func (c Config) CellWidth() int { return 4 * c.Channels }

// An Encoder turns panels into concepts.
type Encoder struct {
	path      string
	cells     nn.Sequence
	embedding nn.Sequence
	local     nn.Sequence // a cell's own concepts; nil if it has none
	width     int
}

func newEncoder(s nn.Scope, c Config) *Encoder {
	e, in, patch := &Encoder{path: s.Path(), width: c.ConceptWidth}, 1, c.Side/patches
	toPatches := nn.Filter{Size: patch + patch/2*2, Stride: patch, Pad: patch / 2}
	for i, filter := range []nn.Filter{toPatches, toEighths, toCells} {
		s, out := s.At("convolutions", i), c.Channels<<i
		e.cells = append(e.cells, nn.NewConvProjection(s.In("conv"), in, out, filter), nn.NewBatchNorm(s.In("norm"), out), nn.Activation(tensor.ReLU))
		in = out
	}
	e.cells = append(e.cells, nn.NewLinear(s.In("cell"), in, in).Then(tensor.ReLU))
	values := (c.Concepts - Cells*c.CellConcepts) * c.ConceptWidth
	e.embedding = nn.Sequence{
		nn.NewLinear(s.In("embedding"), (Cells+1)*in, c.Embedding),
		newBlocks(s, 2, c.Embedding),
		nn.NewLinear(s.In("split"), c.Embedding, values),
	}
	if c.Standardize {
		e.embedding = append(e.embedding, nn.NewBatchNorm(s.In("standardize"), values))
	}
	if values := c.CellConcepts * c.ConceptWidth; values > 0 {
		s := s.In("local")
		e.local = nn.Sequence{newBlocks(s, 1, in), nn.NewProjection(s.In("split"), in, values), nn.NewBatchNorm(s.In("standardize"), values)}
	}
	return e
}

// See maps panels [n, side, side, 1] to the features of their cells, [n, cells, cell width].
func (e *Encoder) See(panels *autograd.Var) *autograd.Var {
	return e.cells.Forward(panels).Reshape(panels.Dim(0), Cells, -1)
}

// Logits maps the features of cells to concepts before their tanh, [n, concepts, concept width].
func (e *Encoder) Logits(cells *autograd.Var) *autograd.Var {
	anywhere := cells.Sum(1).Unsqueeze(1) // so that what is learned in one cell holds in all
	x := autograd.Concat(1, cells, anywhere).Reshape(cells.Dim(0), -1)
	logits := e.embedding.Forward(x).Reshape(cells.Dim(0), -1, e.width)
	if e.local == nil {
		return logits
	}
	return autograd.Concat(1, logits, e.local.Forward(cells).Reshape(cells.Dim(0), -1, e.width))
}

// Forward maps panels to concepts [n, concepts, concept width], from -1 to 1.
func (e *Encoder) Forward(panels *autograd.Var) *autograd.Var {
	return panels.Tape().Layer(e.path, func() *autograd.Var { return e.Logits(e.See(panels)).Tanh() })
}

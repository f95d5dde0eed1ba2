package ablation

import (
	"math"

	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/nn"
)

const slotRounds = 3

// slotAttention (Locatello et al., 2020) has slots compete for the cells of an
// image. They start from learned values, not random ones, so a panel always
// gives the same slots in the same order.
type slotAttention struct {
	positions, start  *nn.Param
	features          *nn.Linear
	cells             nn.Sequence
	key, value        *nn.Linear
	query, refine     nn.Sequence
	fromCells, fromIt *nn.Linear // the three gates of a GRU, from its input and from its state
}

func newSlotAttention(s nn.Scope, cells, features, slots, width int) *slotAttention {
	normed := func(name string, layer nn.Module) nn.Sequence {
		return nn.Sequence{nn.NewLayerNorm(s.In(name+"_norm"), width), layer}
	}
	return &slotAttention{
		positions: s.Param("positions", nn.Normal(0.3), cells, width),
		start:     s.Param("start", nn.Normal(1), slots, width),
		features:  nn.NewLinear(s.In("features").Amplified(4), features, width),
		cells:     normed("cells", perceptron(s.In("cells").Amplified(2), width, width, width)),
		key:       nn.NewProjection(s.In("key").Amplified(2), width, width),
		value:     nn.NewProjection(s.In("value").Amplified(2), width, width),
		query:     normed("query", nn.NewProjection(s.In("query").Amplified(2), width, width)),
		refine:    normed("refine", perceptron(s.In("refine"), width, 2*width, width)),
		fromCells: nn.NewLinear(s.In("gates_in"), width, 3*width),
		fromIt:    nn.NewLinear(s.In("gates_state"), width, 3*width),
	}
}

// Forward maps [batch, grid, grid, features] to [batch, slots, width].
func (a *slotAttention) Forward(x *autograd.Var) *autograd.Var {
	t, batch := x.Tape(), x.Dim(0)
	cells := a.cells.Forward(a.features.Forward(x.Reshape(batch, -1, x.Dim(-1))).Add(a.positions.On(t)))
	keys, values := a.key.Forward(cells).Scale(float32(1/math.Sqrt(float64(cells.Dim(2))))), a.value.Forward(cells)
	slots := a.start.On(t)
	slots = slots.Expand(batch, slots.Dim(0), slots.Dim(1))
	for range slotRounds {
		claims := keys.MatMul(a.query.Forward(slots).T()).Softmax().Affine(1, 1e-6) // [batch, cells, slots]: each cell is shared out
		slots = a.update(slots, claims.Div(claims.Sum(1).Unsqueeze(1)).T().MatMul(values))
		slots = slots.Add(a.refine.Forward(slots))
	}
	return slots
}

// update is one step of a GRU.
func (a *slotAttention) update(state, input *autograd.Var) *autograd.Var {
	in, own, width := a.fromCells.Forward(input), a.fromIt.Forward(state), state.Dim(2)
	gate := func(x *autograd.Var, i int) *autograd.Var { return x.Narrow(2, i*width, width) }
	reset, keep := gate(in, 0).Add(gate(own, 0)).Sigmoid(), gate(in, 1).Add(gate(own, 1)).Sigmoid()
	fresh := gate(in, 2).Add(reset.Mul(gate(own, 2))).Tanh()
	return fresh.Add(keep.Mul(state.Sub(fresh)))
}

// broadcast has each slot propose features and a mask for every cell, and blends the proposals.
type broadcast struct {
	positions *nn.Param
	propose   nn.Sequence
}

func newBroadcast(s nn.Scope, cells, features, width int) *broadcast {
	return &broadcast{s.Param("positions", nn.Normal(1), cells, 1, width), perceptron(s.In("propose"), width, 2*width, features+1)}
}

// Forward maps [batch, slots, width] to [batch, cells, 1, features].
func (b *broadcast) Forward(slots *autograd.Var) *autograd.Var {
	proposals := b.propose.Forward(slots.Unsqueeze(1).Add(b.positions.On(slots.Tape()))) // [batch, cells, slots, features+1]
	features := proposals.Dim(3) - 1
	return proposals.Select(3, features).Softmax().Unsqueeze(2).MatMul(proposals.Narrow(3, 0, features))
}

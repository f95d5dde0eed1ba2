package contrastive

import (
	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/nn"
)

// A Readout names the attributes of what lies at each place of a panel, from the
// panel's embedding. Its loss teaches the encoder to see; solving does not use it.
type Readout struct {
	places int
	heads  []*nn.Linear
}

// NewReadout returns one for attributes with the given numbers of levels.
func NewReadout(s nn.Scope, c Config, places int, levels ...int) *Readout {
	r := &Readout{places: places}
	for i, n := range levels {
		r.heads = append(r.heads, nn.NewLinear(s.At("heads", i), c.Embedding, places*n))
	}
	return r
}

// Loss sums the attributes' mean cross-entropies. For each attribute, labels
// holds the level at every place of every panel, or -1 where there is none.
func (r *Readout) Loss(embeddings *autograd.Var, labels ...[]int) *autograd.Var {
	loss := embeddings.Tape().Const(embeddings.Tape().Zeros())
	for i, head := range r.heads {
		logits := head.Forward(embeddings).Reshape(embeddings.Dim(0), r.places, -1) // [panels, places, levels]
		loss = loss.Add(nn.CrossEntropy(logits, labels[i]))
	}
	return loss
}

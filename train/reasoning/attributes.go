package reasoning

import (
	"github.com/gestalt/gestalt/autograd"
	"github.com/gestalt/gestalt/env/raven"
	"github.com/gestalt/gestalt/nn"
	"github.com/gestalt/gestalt/nn/contrastive"
)

// A teacher turns what the generator knows of each panel into losses.
type teacher struct {
	readout *contrastive.Readout

	// Buffers for the latest batch.
	types, sizes, colors []int
	traits               []float32
}

func newTeacher(s nn.Scope, c contrastive.Config) *teacher {
	return &teacher{readout: contrastive.NewReadout(s, c, raven.NumPlaces, raven.NumTypes, raven.NumSizes, raven.NumColors)}
}

// attributeLoss asks the embeddings for the type, size and colour at every place.
func (t *teacher) attributeLoss(embeddings *autograd.Var, panels []raven.Panel) *autograd.Var {
	t.types, t.sizes, t.colors = t.types[:0], t.sizes[:0], t.colors[:0]
	for _, panel := range panels {
		for _, e := range panel.Labels() {
			size, color := int(e.Size), int(e.Color)
			if e.Type == raven.Absent {
				size, color = -1, -1
			}
			t.types, t.sizes, t.colors = append(t.types, int(e.Type)), append(t.sizes, size), append(t.colors, color)
		}
	}
	return t.readout.Loss(embeddings, t.types, t.sizes, t.colors)
}

// traitLoss asks each of the first concepts to be one of the panel's traits. Left
// to the choice of answers alone, finding such concepts takes most of a run.
func (t *teacher) traitLoss(concepts *autograd.Var, panels []raven.Panel) *autograd.Var {
	t.traits = t.traits[:0]
	for _, panel := range panels {
		for _, trait := range panel.Traits() {
			t.traits = append(t.traits, trait[:]...)
		}
	}
	taught := concepts.Narrow(1, 0, raven.NumTraits).Narrow(2, 0, raven.TraitWidth)
	return nn.MSE(taught, concepts.Tape().Input(t.traits, taught.Shape()...).Affine(2, -1)) // concepts are centred on zero
}
